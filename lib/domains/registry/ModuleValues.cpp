#include "lib/domains/registry/ModuleValues.h"

using namespace llvm;

namespace torch_tidy {

StringRef toString(MemberKind Kind) {
  return Kind == MemberKind::Parameter ? "parameter"
         : Kind == MemberKind::Buffer  ? "buffer"
         : Kind == MemberKind::Module  ? "submodule"
                                       : "element";
}

bool isNeuralModule(const Program &Code, const CppType &T) {
  return Code.findBase(T, "torch::nn::Module");
}

bool isBareModule(const CppType &T) {
  return T.Name.text() == "torch::nn::Module" ||
         T.Name.text() == "torch::nn::Cloneable";
}

bool isTensorType(const Program &Code, const CppType &T) {
  return Code.findBase(T, "at::TensorBase");
}

ModuleForm formOf(const Program &Code, const CppType &T) {
  if (isTensorType(Code, T))
    return {ModuleForm::Tensor};
  if (const CppType *Holder = Code.findBase(T, "torch::nn::ModuleHolder"))
    return {ModuleForm::Holder, Code.argument(*Holder).Id};
  StringRef Name = T.Name.text();
  if (Name == "torch::nn::AnyModule")
    return {ModuleForm::Erased};
  if (T.IsProject && T.Is == CppType::Record)
    return {};
  if (const CppType &Target = Code.argument(T); isNeuralModule(Code, Target))
    return {Name == "std::shared_ptr" ? ModuleForm::Shared
                                      : ModuleForm::Borrowed,
            Target.Id};
  if (T.Is != CppType::Array &&
      !is_contained({"std::vector", "std::deque", "std::list", "std::array",
                     "std::map", "std::unordered_map", "std::optional",
                     "c10::optional"},
                    Name))
    return {};
  ModuleForm Item = formOf(Code, Code.argument(T, Name.ends_with("map")));
  if (Item.Is == ModuleForm::None || Item.Is == ModuleForm::Tensor)
    return {};
  return {Item.Is == ModuleForm::Borrowed ? Item.Is : ModuleForm::Collection,
          Item.Class};
}

StringRef className(const Program &Code, Symbol Id) {
  Symbol Name = Code.type(Id).Name;
  return (Name.empty() ? Id : Name).text();
}

SmallVector<Instance, 1> modulesIn(const Program &Code, const Value &Shape) {
  SmallVector<Instance, 1> Found;
  forEachInside(Shape, [&](const Datum &Part) {
    if (const auto *One = Part.as<Instance>();
        One && (Code.type(One->Class).Id.empty() ||
                isNeuralModule(Code, Code.type(One->Class))))
      Found.push_back(*One);
  });
  return Found;
}

} // namespace torch_tidy
