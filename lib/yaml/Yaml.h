/// \file
/// Reads the YAML that people edit: configuration, baselines and signatures.
///
/// A reader asks each value for the form that it expects. A value of another
/// form gives an empty result and records a mistake in its file, so the reader
/// checks once, at the end:
///
///   YamlValue Root = File->root();
///   Root.allowKeys({"name", "tags"});
///   Item Result{Root["name"].text(), Root["tags"].texts()};
///   if (Error Mistake = File->takeError())
///     return Mistake;

#ifndef TORCH_TIDY_LIB_YAML_YAML_H
#define TORCH_TIDY_LIB_YAML_YAML_H

#include "lib/yaml/Parse.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace torch_tidy {

class YamlFile;

/// A value in a YamlFile, which must outlive it and stay in place.
class YamlValue {
public:
  /// False if the key is missing or has no value.
  explicit operator bool() const { return is() != YamlNode::Null; }
  bool isScalar() const { return is() == YamlNode::Scalar; }
  bool isList() const { return is() == YamlNode::List; }
  bool isMap() const { return is() == YamlNode::Map; }

  /// \name Scalars. A missing one is a mistake.
  /// @{
  std::string text() const;
  bool boolean() const;
  uint64_t number() const;
  /// The value's index in \p Names; \p Noun says what they are names of.
  size_t choice(llvm::StringRef Noun, llvm::ArrayRef<std::string> Names) const;
  /// @}

  /// \name Lists. A missing one is empty, and one value is a list of one.
  /// @{
  std::vector<YamlValue> list() const;
  std::vector<std::string> texts() const;
  /// @}

  /// \name Maps. A missing one is empty.
  /// @{
  YamlValue operator[](llvm::StringRef Wanted) const;
  /// Keys and values, in the file's order.
  std::vector<std::pair<YamlValue, YamlValue>> entries() const;
  /// Any other key is a mistake, whose message has the nearest of these.
  void allowKeys(llvm::ArrayRef<std::string> Keys) const;
  /// Refuses a `version` that is not from 1 to \p Newest. Call this first,
  /// since a newer format explains any other mistake.
  void allowVersionsUpTo(unsigned Newest) const;
  /// @}

  /// "file:line".
  std::string place() const;
  /// Records a mistake at this value, unless the file already has one.
  void reject(const llvm::Twine &Message) const;

private:
  friend class YamlFile;
  YamlValue(YamlFile *File, const YamlNode *Node, unsigned Line,
            std::string Key)
      : File(File), Node(Node), Line(Line), Key(std::move(Key)) {}

  YamlNode::Kind is() const { return Node ? Node->Is : YamlNode::Null; }
  YamlValue child(size_t Index, llvm::StringRef ChildKey) const;
  bool expectMap() const;
  void rejectForm(llvm::StringRef Wanted) const;

  YamlFile *File;
  const YamlNode *Node; ///< Null for a missing key.
  unsigned Line;
  std::string Key; ///< The nearest key above the value, for messages.
};

class YamlFile {
public:
  static llvm::Expected<YamlFile> read(llvm::StringRef Path);
  /// \p Name stands for the file in messages.
  static llvm::Expected<YamlFile> parse(llvm::StringRef Bytes,
                                        llvm::StringRef Name);

  YamlValue root() { return {this, Root.get(), 1, ""}; }

  /// The first mistake that a reader met, as "file:line: message".
  llvm::Error takeError();

private:
  friend class YamlValue;
  std::string Name;
  std::shared_ptr<const YamlNode> Root;
  std::optional<std::string> Mistake;
};

/// \p Text as a one-line YAML scalar, in quotes only if it needs them. It reads
/// back the same anywhere, except that bytes which are not UTF-8 become U+FFFD.
std::string yamlScalar(llvm::StringRef Text);

/// \p Text as a map's key at \p Indent, up to and with its colon.
std::string yamlKey(llvm::StringRef Text, unsigned Indent);

/// "unknown key 'modles'; did you mean 'models'?", or, if none of \p Names is
/// close, a list of them all.
std::string unknownName(llvm::StringRef Noun, llvm::StringRef Name,
                        llvm::ArrayRef<std::string> Names);

} // namespace torch_tidy

#endif
