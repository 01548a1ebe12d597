#include "tool/driver/Git.h"
#include "lib/support/Text.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace torch_tidy {

Expected<std::string> git(const ProjectRoot &Root,
                          ArrayRef<StringRef> Arguments) {
  ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return failure("it needs git, which is not on the PATH");
  SmallString<64> Output, Errors;
  for (SmallString<64> *File : {&Output, &Errors})
    if (auto Problem = sys::fs::createTemporaryFile("torch-tidy", "", *File))
      return failure("cannot make a temporary file: {0}", Problem.message());
  FileRemover RemoveOutput(Output), RemoveErrors(Errors);
  std::vector<StringRef> Command = {"git", "-C", Root.directory()};
  append_range(Command, Arguments);
  int Status = sys::ExecuteAndWait(*Program, Command, std::nullopt,
                                   {StringRef(), Output.str(), Errors.str()});
  auto Printed = MemoryBuffer::getFile(Status == 0 ? Output : Errors);
  StringRef Text = Printed ? (*Printed)->getBuffer() : "";
  if (Status != 0 || !Printed)
    return failure("git: {0}", Text.split('\n').first);
  return Text.str();
}

} // namespace torch_tidy
