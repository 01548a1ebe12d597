#include "lib/domains/gpu/Hooks.h"
#include "lib/config/Config.h"
#include "lib/domains/python/Accessors.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

void noteHookByName(Frame &Run, Symbol Name, const GpuOptions &Options) {
  static const StringMap<TypedForm> Methods = {
      {"register_comm_hook", TypedForm::CommHook},
      {"_register_comm_hook", TypedForm::CommHook},
      {"register_builtin_comm_hook", TypedForm::BuiltinCommHook},
      {"_register_builtin_comm_hook", TypedForm::BuiltinCommHook},
      {"register_hook", TypedForm::TensorHook},
      {"register_prehook", TypedForm::NodePreHook},
      {"register_forward_hook", TypedForm::None},
      {"register_forward_pre_hook", TypedForm::None},
      {"register_backward_hook", TypedForm::None},
      {"register_full_backward_hook", TypedForm::None},
      {"register_full_backward_pre_hook", TypedForm::None},
      {"register_post_accumulate_grad_hook", TypedForm::None},
  };
  if (auto Known = Methods.find(Name.text()); Known != Methods.end())
    Run.record(HookAttached{Name, HookAttached::ByName, Known->second});
  else if (any_of(Options.HookNames, [&](StringRef Own) {
             return unqualified(Own) == Name.text();
           }))
    Run.record(
        HookAttached{Name, HookAttached::ByName, TypedForm::OwnFunction});
}

bool isConfiguredHook(StringRef Scope, StringRef Name,
                      const GpuOptions &Options) {
  return any_of(Options.HookNames, [&](StringRef Own) {
    return unqualified(Own) == Name &&
           namesEntity(Own, Scope.empty() ? Name.str()
                                          : (Scope + "::" + Name).str());
  });
}

static bool soundsLikeAttachingHook(StringRef Name) {
  constexpr StringLiteral Verbs[] = {"add",     "register", "set", "attach",
                                     "install", "insert",   "push"};
  return Name.contains_insensitive("hook") &&
         any_of(Verbs, [&](StringRef Verb) {
           return Name.ltrim('_').starts_with_insensitive(Verb);
         });
}

/// \p T, or what it points or refers to.
static const CppType &targetOf(const Program &Code, const CppType &T) {
  bool Points = T.Is == CppType::Pointer || T.Is == CppType::Reference ||
                is_contained<StringRef>({"std::shared_ptr", "std::unique_ptr",
                                         "c10::intrusive_ptr"},
                                        T.Name.text());
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): we own types.
  return Points ? Code.argument(T) : T;
}

static bool mentionsErased(const Program &Code, const CppType &T) {
  if (isErasedType(Code, T))
    return true;
  StringRef Name = T.Name.text();
  if (T.Is == CppType::Record && !Name.starts_with("std::") &&
      !Name.starts_with("c10::"))
    return false;
  return any_of(T.Arguments, [&](Symbol Part) {
    return mentionsErased(Code, Code.type(Part));
  });
}

static bool isCallable(const Program &Code, const CppType &T) {
  const CppType &Target = targetOf(Code, T);
  const Class *Own = Code.findClass(Target.Id);
  return Target.Is == CppType::Function || (Own && Own->IsClosure) ||
         Code.findBase(Target, "std::function") ||
         Code.findBase(Target, "pybind11::cpp_function");
}

static bool isAny(const Program &Code, const CppType &T) {
  return is_contained<StringRef>(
      {"std::any", "boost::any", "torch::nn::AnyValue"},
      targetOf(Code, T).Name.text());
}

void noteOwnHook(LibraryCall &Call, const GpuOptions &Options) {
  bool IsConfigured = isConfiguredHook(Call.scope(), Call.name(), Options);
  if (!IsConfigured && !soundsLikeAttachingHook(Call.name()))
    return;
  const Program &Code = Call.Run.Code;
  Symbol Name(Call.name());
  bool IsTyped = false;
  for (size_t Index = Call.hasObject(); Index < Call.size(); ++Index) {
    const CppType &T = Call.type(Index);
    bool IsCallable = isCallable(Code, T);
    // A Python object may be the user's own callable, or the hook's owner.
    bool MayBeHook = IsCallable ||
                     (!IsTyped && (isAny(Code, T) ||
                                   (IsConfigured && Index + 1 == Call.size())));
    if (MayBeHook && mentionsErased(Code, T))
      return Call.Run.record(HookAttached{Name, HookAttached::Erased,
                                          TypedForm::Signature, T.Spelling});
    IsTyped |= IsCallable;
  }
  if (IsTyped)
    Call.Run.record(HookAttached{Name});
}

std::vector<Symbol> classesOfHook(Frame &Run, const Value &Hook) {
  std::vector<Symbol> Classes;
  forEachInside(shapeOf(Run, Hook), [&](const Datum &Part) {
    if (const auto *Object = Part.as<Instance>())
      Classes.push_back(Object->Class);
  });
  return Classes;
}

} // namespace torch_tidy
