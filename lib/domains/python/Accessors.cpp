#include "lib/domains/python/Accessors.h"
#include "lib/config/Config.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isOfModule(const WrittenMethod &Method, const Config &Options) {
  return any_of(Method.Classes, [&](Symbol Class) {
    return is_contained({"torch::nn::Module", "torch::jit::Object",
                         "torch::jit::mobile::Module"},
                        Class.text()) ||
           any_of(Options.ModuleClasses, [&](const std::string &Base) {
             return namesEntity(Base, Class.text());
           });
  });
}

/// `T add(name, T module)` has the shape of a getter with a default.
static bool registersSomething(const WrittenMethod &Method) {
  return any_of(Method.MethodsNamed, [](Symbol Name) {
    return is_contained({"register_module", "register_parameter",
                         "register_buffer", "replace_module"},
                        Name.text());
  });
}

static bool isCatchAll(const Program &Code, const Config &Options,
                       const WrittenMethod &Method) {
  auto IsErased = [&](const WrittenType &T) {
    return T.IsCallersChoice || isErasedType(Code, Code.type(T.Id));
  };
  // The string that a model is called with is its input, and not a name.
  return !is_contained({"forward", "operator()"}, Method.Name.text()) &&
         isStringType(Code, Code.type(Method.Parameters.front().Id)) &&
         IsErased(Method.Returns) &&
         all_of(drop_begin(Method.Parameters),
                [&](const WrittenType &Extra) {
                  return Extra.HasDefault || IsErased(Extra);
                }) &&
         isOfModule(Method, Options) && !registersSomething(Method);
}

Accessors::Accessors(const Program &Code, const Config &Options) {
  std::vector<const WrittenMethod *> Found;
  std::map<Location, bool> Qualifies;
  // Only the copy of a file that has the body knows what the body does.
  for (const WrittenMethod *Method : Code.writtenMethods())
    Qualifies.try_emplace(Method->Where, true).first->second &=
        isCatchAll(Code, Options, *Method);
  for (const WrittenMethod *Method : Code.writtenMethods())
    if (Qualifies[Method->Where]) {
      Found.push_back(Method);
      ByPlace.try_emplace(Method->Where, Method);
    }

  for (const WrittenMethod *Method : Found) {
    // The cure for an override is in the base class.
    const WrittenMethod *First = ByPlace[Method->Where];
    for (const Location &Base : Method->Overrides)
      if (auto Known = ByPlace.find(Base); Known != ByPlace.end())
        First = Known->second;
    if (First == Method)
      All.push_back(Method);
    ByPlace[Method->Where] = First;
    if (Method->Defined.isValid())
      ByPlace[Method->Defined] = First;
  }
}

const WrittenMethod *Accessors::calledBy(const node::Call &Made) const {
  auto Known = ByPlace.find(Made.Declared);
  return Known != ByPlace.end() && Known->second->Name == Made.Name
             ? Known->second
             : nullptr;
}

} // namespace torch_tidy
