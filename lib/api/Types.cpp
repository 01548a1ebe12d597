#include "lib/api/Library.h"
#include "lib/support/Text.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torch_tidy {

using Kind = TypeKind;

/// A class derived from one of these is of its kind too.
static const llvm::StringMap<Kind> &knownTypes() {
  static const llvm::StringMap<Kind> Types = {
      {"at::TensorBase", Kind::Tensor},
      {"c10::IValue", Kind::IValue},
      {"c10::Device", Kind::Device},
      {"std::basic_string", Kind::String},
      {"std::basic_string_view", Kind::String},
      {"c10::basic_string_view", Kind::String},
      {"torch::nn::Module", Kind::Module},
      {"torch::jit::Object", Kind::ScriptModule},
      {"torch::jit::mobile::Module", Kind::ScriptModule},
      {"torch::nn::ModuleHolder", Kind::Holder},
      {"torch::nn::AnyModule", Kind::AnyModule},
      {"std::shared_ptr", Kind::Pointer},
      {"std::unique_ptr", Kind::Pointer},
      {"std::weak_ptr", Kind::Pointer},
      {"std::reference_wrapper", Kind::Pointer},
      {"boost::shared_ptr", Kind::Pointer},
      {"c10::intrusive_ptr", Kind::Pointer},
      {"std::optional", Kind::Optional},
      {"std::atomic", Kind::Optional},
      {"boost::optional", Kind::Optional},
      {"c10::optional", Kind::Optional},
      {"std::vector", Kind::Collection},
      {"std::array", Kind::Collection},
      {"std::deque", Kind::Collection},
      {"std::list", Kind::Collection},
      {"std::map", Kind::Collection},
      {"std::unordered_map", Kind::Collection},
      {"std::initializer_list", Kind::Collection},
      {"c10::ArrayRef", Kind::Collection},
      {"std::pair", Kind::Pair},
      {"torch::nn::NamedAnyModule", Kind::Pair},
      {"torch::OrderedDict::Item", Kind::Pair},
      {"torch::OrderedDict", Kind::Dictionary},
      {"c10::ivalue::Tuple", Kind::Aggregate},
      {"c10::ivalue::TupleElements", Kind::Aggregate},
      {"c10::List", Kind::Aggregate},
      {"c10::Dict", Kind::Aggregate},
      {"pybind11::handle", Kind::Python},
      {"pybind11::detail::accessor", Kind::Python},
      {"nanobind::handle", Kind::Python},
      {"nanobind::detail::accessor", Kind::Python},
      {"_object", Kind::Python},
      {"std::any", Kind::Any},
      {"boost::any", Kind::Any},
      {"torch::nn::AnyValue", Kind::Any},
      {"std::function", Kind::Function},
  };
  return Types;
}

Kind Library::classify(const CXXRecordDecl &Record) {
  std::string Name = plainName(Record);
  if (auto Known = knownTypes().find(Name); Known != knownTypes().end())
    return Known->second;
  for (const std::string &Base : ModuleBases)
    if (namesEntity(Base, Name))
      return Kind::Module;
  Kind Inherited = Kind::Other;
  if (Record.hasDefinition())
    for (const CXXBaseSpecifier &Base : Record.bases()) {
      const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
      // In a template, Cloneable<Self> is known by its pattern.
      if (const auto *Dependent =
              Base.getType()->getAs<TemplateSpecializationType>();
          !Parent && Dependent)
        if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
                Dependent->getTemplateName().getAsTemplateDecl()))
          Parent = Template->getTemplatedDecl();
      if (Inherited == Kind::Other || kindOf(Parent) == Kind::Module)
        Inherited = kindOf(Parent);
    }
  return Inherited;
}

Kind Library::kindOf(const CXXRecordDecl *Record) {
  if (!Record)
    return Kind::Other;
  // The entry comes first, as a template may derive from itself.
  if (auto [Known, IsNew] = Kinds.try_emplace(Record, Kind::Other); !IsNew)
    return Known->second;
  Kind Result = classify(*Record);
  return Kinds[Record] = Result;
}

Kind Library::kindOf(QualType T) {
  return T.isNull() ? Kind::Other
                    : kindOf(T.getNonReferenceType()->getAsCXXRecordDecl());
}

QualType Library::pointee(QualType T) {
  while (!T.isNull()) {
    T = T.getNonReferenceType();
    QualType Inner;
    Kind Is = kindOf(T);
    if (T->isPointerType())
      Inner = T->getPointeeType();
    else if (Is == Kind::Pointer || Is == Kind::Optional)
      Inner = typeArgument(T);
    else if (const auto *Holder =
                 dyn_cast_or_null<ClassTemplateSpecializationDecl>(
                     Is == Kind::Holder ? findBase(T->getAsCXXRecordDecl(),
                                                   "torch::nn::ModuleHolder")
                                        : nullptr))
      Inner = Holder->getTemplateArgs()[0].getAsType();
    if (Inner.isNull())
      break;
    T = Inner;
  }
  return T;
}

/// The type of what a container holds: for a map, of its values.
static QualType elementType(QualType Container) {
  const CXXRecordDecl *Record = Container->getAsCXXRecordDecl();
  return typeArgument(Container, Record->getName().ends_with("map") ||
                                     Record->getName() == "pair" ||
                                     Record->getName() == "OrderedDict");
}

QualType Library::innermost(QualType T) {
  for (T = pointee(T); !T.isNull(); T = pointee(T)) {
    Kind Is = kindOf(T);
    QualType Inner;
    if (T->isArrayType())
      Inner = T->getAsArrayTypeUnsafe()->getElementType();
    else if (Is == Kind::Collection || Is == Kind::Dictionary ||
             Is == Kind::Pair)
      Inner = elementType(T);
    if (Inner.isNull())
      break;
    T = Inner;
  }
  return T;
}

const CXXRecordDecl *Library::moduleClass(QualType T) {
  T = pointee(T);
  return kindOf(T) == Kind::Module ? T->getAsCXXRecordDecl() : nullptr;
}

bool Library::isErased(QualType T) {
  QualType Inner = pointee(T);
  if (Inner->isVoidType())
    return !T->isVoidType();
  Kind Is = kindOf(Inner);
  if (Is != Kind::Python)
    return Is == Kind::Any || Is == Kind::IValue;
  // py::str and py::dict say what they hold.
  return llvm::is_contained(
      {"object", "handle", "function", "callable", "_object"},
      Inner->getAsCXXRecordDecl()->getName());
}

bool Library::mentionsErased(QualType T) {
  if (isErased(T))
    return true;
  T = pointee(T);
  auto Mentions = [&](QualType Part) { return mentionsErased(Part); };
  if (const auto *Signature = T->getAs<FunctionProtoType>())
    return Mentions(Signature->getReturnType()) ||
           llvm::any_of(Signature->getParamTypes(), Mentions);
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record || (kindOf(T) == Kind::Other && !Record->isInStdNamespace()))
    return false;
  for (unsigned Index = 0; !typeArgument(T, Index).isNull(); ++Index)
    if (Mentions(typeArgument(T, Index)))
      return true;
  return false;
}

bool Library::isString(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType() || T->isArrayType())
    return T->getPointeeOrArrayElementType()->isCharType();
  return kindOf(T) == Kind::String;
}

std::string Library::scriptType(QualType T) {
  if (T.isNull())
    return "";
  T = T.getNonReferenceType();
  if (T->isBooleanType())
    return "bool";
  if (const TagDecl *Tag = T->getAsTagDecl();
      Tag && plainName(*Tag) == "c10::DeviceType")
    return "Device";
  if (T->isIntegralOrEnumerationType())
    return "int";
  if (T->isRealFloatingType())
    return "float";
  if (isString(T))
    return "str";
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record)
    return "";
  if (kindOf(T) == Kind::Tensor)
    return "Tensor";

  struct Row {
    const char *Script;
    unsigned Arguments;
  };
  static const llvm::StringMap<Row> Rows = {
      {"c10::Device", {"Device", 0}},      {"c10::Scalar", {"number", 0}},
      {"std::nullopt_t", {"NoneType", 0}}, {"c10::nullopt_t", {"NoneType", 0}},
      {"std::optional", {"Optional", 1}},  {"c10::optional", {"Optional", 1}},
      {"std::vector", {"List", 1}},        {"std::array", {"List", 1}},
      {"c10::ArrayRef", {"List", 1}},      {"c10::List", {"List", 1}},
      {"c10::Dict", {"Dict", 2}},          {"std::unordered_map", {"Dict", 2}},
      {"std::tuple", {"Tuple", ~0U}},
  };
  auto Found = Rows.find(plainName(*Record));
  if (Found == Rows.end())
    return "";
  const Row &Known = Found->second;
  if (!Known.Arguments)
    return Known.Script;
  std::vector<std::string> Arguments;
  for (unsigned Index = 0;
       Index < Known.Arguments && !typeArgument(T, Index).isNull(); ++Index) {
    Arguments.push_back(scriptType(typeArgument(T, Index)));
    if (Arguments.back().empty())
      return "";
  }
  return text("{0}[{1}]", Known.Script, llvm::join(Arguments, ", "));
}

} // namespace torch_tidy
