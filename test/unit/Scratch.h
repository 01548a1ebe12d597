#ifndef TORCH_TIDY_TEST_UNIT_SCRATCH_H
#define TORCH_TIDY_TEST_UNIT_SCRATCH_H

#include "lib/summary/Summary.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <gtest/gtest.h>

namespace torch_tidy {

/// A test with a project in a temporary folder, whose name is an awkward one.
class Scratch : public testing::Test {
protected:
  ~Scratch() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Root.directory()));
  }

  std::string path(llvm::StringRef File) const { return Root.absolute(File); }

  void write(llvm::StringRef File, llvm::StringRef Text) const {
    std::error_code Problem = llvm::sys::fs::create_directories(
        llvm::sys::path::parent_path(path(File)));
    llvm::raw_fd_ostream(path(File), Problem) << Text;
    EXPECT_FALSE(Problem);
  }

  std::string read(llvm::StringRef File) const {
    auto Buffer = llvm::MemoryBuffer::getFile(path(File));
    return Buffer ? (*Buffer)->getBuffer().str() : "<missing>";
  }

  /// Writes \p File, and records that this text was analysed.
  void analysed(llvm::StringRef File, llvm::StringRef Text) {
    write(File, Text);
    Unit.MainFile = Symbol(File);
    llvm::erase_if(Unit.Files, [&](const SourceFile &Old) {
      return Old.Path == Unit.MainFile;
    });
    Unit.Files.push_back({Unit.MainFile, llvm::xxh3_64bits(Text)});
  }

  /// The first \p Needle in \p File, at or after offset \p From.
  Location at(llvm::StringRef File, llvm::StringRef Needle,
              size_t From = 0) const {
    std::string Text = read(File);
    size_t Offset = Text.find(Needle, From);
    EXPECT_NE(Offset, std::string::npos) << Needle.str();
    llvm::StringRef Before = llvm::StringRef(Text).take_front(Offset);
    return {Symbol(File), unsigned(Before.count('\n') + 1),
            unsigned(Offset - Before.rfind('\n')), unsigned(Offset),
            unsigned(Needle.size())};
  }

  ProjectRoot Root{makeFolder()};
  Summary Unit;

private:
  static std::string makeFolder() {
    llvm::SmallString<128> Path;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("torch tidy [é]", Path));
    return Path.str().str();
  }
};

/// Whether \p Text holds \p Part, with both in the message if it does not.
inline testing::AssertionResult holds(llvm::StringRef Text,
                                      llvm::StringRef Part) {
  if (Text.contains(Part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << Part.str() << "' in:\n"
                                     << Text.str();
}

} // namespace torch_tidy

#endif
