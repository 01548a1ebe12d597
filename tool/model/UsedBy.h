/// \file
/// What a project's code asks of a model.

#ifndef TORCH_TIDY_TOOL_MODEL_USEDBY_H
#define TORCH_TIDY_TOOL_MODEL_USEDBY_H

#include "lib/signature/Diff.h"
#include "lib/signature/Select.h"
#include "tool/driver/running/Analysis.h"

namespace torch_tidy {

/// The members that the code uses by name on the models at \p Files, and those
/// that it uses of the generated class \p Class.
llvm::Expected<Needs> findNeeds(const Project &Code,
                                llvm::ArrayRef<std::string> Files,
                                llvm::StringRef Class);

/// Says where the code would not compile if \p Header took the place of the one
/// that has \p Class. It may have to change with the model, so that is no
/// failure.
llvm::Error warnOfErrors(Project &Code, llvm::StringRef Class,
                         const std::string &Header);

struct Break {
  std::string Description;
  std::vector<Location> Places;
};

/// What the code would meet if the model at \p New took the place of \p Old.
/// \p Changes is how they differ.
llvm::Expected<std::vector<Break>> findBreaks(const Project &Code,
                                              const std::string &Old,
                                              const std::string &New,
                                              llvm::ArrayRef<Change> Changes);

std::string printBreaks(llvm::ArrayRef<Break> Breaks, const ProjectRoot &Root);

} // namespace torch_tidy

#endif
