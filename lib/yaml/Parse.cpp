#include "lib/yaml/Parse.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <sstream>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

using namespace llvm;

namespace torch_tidy {
namespace {

using NodePointer = std::shared_ptr<const YamlNode>;

/// Builds the tree from the parser's events, and so can stop it at a limit.
/// Throwing is the only way to do that; parseYamlTree catches.
class TreeBuilder : public YAML::EventHandler {
public:
  NodePointer Root = std::make_shared<YamlNode>();

  void OnDocumentStart(const YAML::Mark &) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark &At, YAML::anchor_t Anchor) override {
    open(At, "", Anchor, YamlNode::Null);
    close();
  }

  void OnScalar(const YAML::Mark &At, const std::string &Tag,
                YAML::anchor_t Anchor, const std::string &Text) override {
    if (!json::isUTF8(Text))
      refuse(At, "this value is not UTF-8; save the file as UTF-8");
    open(At, Tag, Anchor, YamlNode::Scalar);
    Open.back().Node.Text = Text;
    Open.back().Bytes += Text.size();
    close();
  }

  void OnAlias(const YAML::Mark &At, YAML::anchor_t Anchor) override {
    auto Found = Anchors.find(Anchor);
    if (Found == Anchors.end())
      refuse(At, "an alias stands inside the value that it names");
    AliasedBytes += Found->second.Bytes;
    if (AliasedBytes > MaxYamlAliasedBytes)
      refuse(At, text("aliases expand to more than the limit of {0} MiB",
                      MaxYamlAliasedBytes >> 20));
    checkDepth(At, Found->second.Depth);
    add(At, Found->second);
  }

  void OnSequenceStart(const YAML::Mark &At, const std::string &Tag,
                       YAML::anchor_t Anchor,
                       YAML::EmitterStyle::value) override {
    open(At, Tag, Anchor, YamlNode::List);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark &At, const std::string &Tag,
                  YAML::anchor_t Anchor, YAML::EmitterStyle::value) override {
    open(At, Tag, Anchor, YamlNode::Map);
  }
  void OnMapEnd() override { close(); }

private:
  /// A finished node, and what it would measure without aliases.
  struct Subtree {
    NodePointer Node;
    size_t Bytes;
    size_t Depth;
  };

  struct OpenNode {
    YAML::Mark At;
    YAML::anchor_t Anchor;
    YamlNode Node;
    size_t Bytes = 1;
    size_t Depth = 1;
    StringMap<int> KeyLines;
  };

  [[noreturn]] static void refuse(const YAML::Mark &At,
                                  const std::string &Message) {
    throw YAML::ParserException(At, Message);
  }

  void checkDepth(const YAML::Mark &At, size_t Added) const {
    if (Open.size() + Added > MaxYamlDepth)
      refuse(At, text("nesting is deeper than the limit of {0}", MaxYamlDepth));
  }

  void open(const YAML::Mark &At, StringRef Tag, YAML::anchor_t Anchor,
            YamlNode::Kind Kind) {
    if (Tag.size() > 1 && Tag.starts_with("!"))
      refuse(At, text("'{0}' is a YAML tag; put the value in quotes", Tag));
    checkDepth(At, 1);
    Open.push_back({At, Anchor, {Kind, static_cast<unsigned>(At.line + 1)}});
  }

  void close() {
    OpenNode Last = std::move(Open.back());
    Open.pop_back();
    Subtree Done{std::make_shared<YamlNode>(std::move(Last.Node)), Last.Bytes,
                 Last.Depth};
    if (Last.Anchor != YAML::NullAnchor)
      Anchors[Last.Anchor] = Done;
    add(Last.At, Done);
  }

  void add(const YAML::Mark &At, const Subtree &Child) {
    if (Open.empty()) {
      if (Root->Is == YamlNode::Null)
        Root = Child.Node;
      else if (Child.Node->Is != YamlNode::Null)
        refuse(At, "a second document starts here, and only one is allowed");
      return;
    }
    OpenNode &Parent = Open.back();
    if (Parent.Node.Is == YamlNode::Map &&
        Parent.Node.Children.size() % 2 == 0) {
      if (Child.Node->Is != YamlNode::Scalar)
        refuse(At, "a key must be a name");
      auto [First, IsNew] =
          Parent.KeyLines.try_emplace(Child.Node->Text, At.line + 1);
      if (!IsNew)
        refuse(At, text("the key '{0}' was already given on line {1}",
                        Child.Node->Text, First->second));
    }
    Parent.Node.Children.push_back(Child.Node);
    Parent.Bytes += Child.Bytes;
    Parent.Depth = std::max(Parent.Depth, Child.Depth + 1);
  }

  std::vector<OpenNode> Open;
  std::map<YAML::anchor_t, Subtree> Anchors;
  size_t AliasedBytes = 0;
};

} // namespace

/// yaml-cpp finds the encoding and decodes it. But it does not know a lone CR
/// for a line end, and takes a line end at the end of the file for a closing
/// quote.
static std::string mendLineEnds(StringRef Bytes) {
  // A character may be two bytes here, so only whole ones are touched.
  if (Bytes.contains('\0')) {
    while (Bytes.take_back(2).count('\0') == 1 &&
           Bytes.take_back(2).find_first_of("\r\n ") != StringRef::npos)
      Bytes = Bytes.drop_back(2);
    return Bytes.str();
  }
  std::string Text = Bytes.rtrim().str();
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] == '\r' && Text[I + 1] != '\n')
      Text[I] = '\n';
  return Text;
}

/// yaml-cpp scans all of a bracketed value before its first event, so absurd
/// nesting is refused beforehand. The margin is for brackets inside strings.
static bool hasRunawayBrackets(StringRef Text) {
  size_t Depth = 0;
  for (char C : Text)
    if (C == '[' || C == '{') {
      if (++Depth > 200000)
        return true;
    } else if ((C == ']' || C == '}') && Depth) {
      --Depth;
    }
  return false;
}

/// yaml-cpp's message, or a plainer one for a common slip.
static std::string explain(const YAML::Exception &Problem, StringRef Text) {
  if (Text.starts_with("<<<<<<<") || Text.contains("\n<<<<<<<"))
    return "the file has an unresolved merge conflict";
  // A key that lacks its space is noticed only on a later line.
  if (Text.contains(":\u00A0"))
    return "a ':' is followed by a no-break space; type a plain one";
  for (int Line = 0; Line < Problem.mark.line; ++Line)
    Text = Text.split('\n').second;
  if (Text.ltrim(' ').starts_with("\t"))
    return "this line is indented with a tab, and YAML needs spaces";
  if (Text.starts_with("```"))
    return "this line is a Markdown fence; remove it";
  if (Problem.msg == YAML::ErrorMsg::UNKNOWN_ANCHOR ||
      Problem.msg == YAML::ErrorMsg::ALIAS_NOT_FOUND ||
      Problem.msg == YAML::ErrorMsg::CHAR_IN_ALIAS)
    return "'*' starts an alias here, and names no anchor; put a glob in "
           "quotes";
  if (Problem.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "the file ends inside quotes; a closing quote is missing";
  return Problem.msg;
}

Expected<NodePointer> parseYamlTree(StringRef Bytes, StringRef Name) {
  if (Bytes.size() > MaxYamlBytes)
    return failure("{0}: the file is larger than the limit of {1} MiB", Name,
                   MaxYamlBytes >> 20);
  if (Bytes.contains('\0') &&
      !hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}))
    return failure("{0}: this is not a text file; save it as UTF-8", Name);
  std::string Text = mendLineEnds(Bytes);
  if (hasRunawayBrackets(Text))
    return failure("{0}: nesting is deeper than the limit of {1}", Name,
                   MaxYamlDepth);
  try {
    std::istringstream Stream(Text);
    YAML::Parser Parser(Stream);
    TreeBuilder Builder;
    // A stray ',' makes yaml-cpp yield empty documents without end.
    for (int Documents = 0; Parser.HandleNextDocument(Builder); ++Documents)
      if (Documents > 8)
        return failure("{0}: the file has a stray ',' or '---'", Name);
    return Builder.Root;
  } catch (const YAML::Exception &Problem) {
    return failure("{0}:{1}: {2}", Name, std::max(Problem.mark.line + 1, 1),
                   explain(Problem, Text));
  }
}

} // namespace torch_tidy
