/// \file
/// The C++ types that hold a model, and the places of those types.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_HOLDERS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_HOLDERS_H

#include "lib/domains/model/Models.h"
#include "lib/link/Program.h"

namespace torch_tidy {

constexpr char PackageClasses[] = "torch::inductor::AOTIModelPackageLoader "
                                  "torch::inductor::AOTIModelContainerRunner";
/// Before ExecuTorch 0.7 it had the first name, which is now an alias.
constexpr char ProgramClasses[] = "executorch::extension::Module "
                                  "executorch::extension::module::Module "
                                  "executorch::extension::module::aten::Module";

bool isScriptModule(const Program &Code, const CppType &T);

inline bool isMap(const CppType &T) { return T.Name.text().ends_with("map"); }
/// What \p T points to or holds, where a binding of \p T is one of that.
const CppType *innerOf(const Program &Code, const CppType &T);
/// The kind of model that a \p T is, points to or holds, if there is one.
std::optional<Runtime> runtimeIn(const Program &Code, const CppType &T);

/// The members, variables and functions of \p Unit that a model can be bound
/// to, each with the kind of model.
std::vector<BindablePlace> bindablePlaces(const Summary &Unit);
/// The classes and variables that a checkpoint can be loaded into.
std::vector<Symbol> loadableNames(const Summary &Unit);

} // namespace torch_tidy

#endif
