#include "lib/signature/Signature.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torch_tidy {

template <typename Member>
static const Member *findNamed(const std::vector<Member> &Members,
                               StringRef Wanted) {
  for (const Member &Each : Members)
    if (Each.Name == Wanted)
      return &Each;
  return nullptr;
}

template <typename Member>
static const Member *bisect(ArrayRef<Member> Members, StringRef Wanted) {
  const Member *Found = partition_point(
      Members, [&](const Member &Each) { return Each.Name < Wanted; });
  return Found != Members.end() && Found->Name == Wanted ? Found : nullptr;
}

const Attribute *Definition::findAttribute(StringRef Wanted) const {
  if (!IsSorted)
    return findNamed(Attributes, Wanted);
  for (ArrayRef<Attribute> Rest = Attributes; !Rest.empty();) {
    const Attribute *KindEnd = partition_point(
        Rest, [&](const Attribute &Each) { return Each.Is == Rest[0].Is; });
    if (const Attribute *Found =
            bisect(ArrayRef(Rest.begin(), KindEnd), Wanted))
      return Found;
    Rest = {KindEnd, Rest.end()};
  }
  return nullptr;
}

const Method *Definition::findMethod(StringRef Wanted) const {
  return IsSorted ? bisect(ArrayRef(Methods), Wanted)
                  : findNamed(Methods, Wanted);
}

const EntryPoint *Signature::findEntry(StringRef Name) const {
  return bisect(ArrayRef(Entries), Name);
}

bool Signature::isCompiled() const {
  return any_of(Entries, std::mem_fn(&EntryPoint::IsCompiled));
}

const Definition &Signature::root() const {
  return Definitions.find(Root)->second;
}

const Definition *Signature::find(const Type &T) const {
  if (T.Is != Type::Named)
    return nullptr;
  auto Found = Definitions.find(T.Name);
  return Found == Definitions.end() ? nullptr : &Found->second;
}

std::string simpleName(const Definition &Class) {
  return StringRef(Class.Name).rsplit('.').second.split('#').first.str();
}

bool isBookkeeping(StringRef Name) {
  return is_contained(
      {"_is_full_backward_hook", "__init__", "__getstate__", "__setstate__"},
      Name);
}

std::string toString(const Method &M) {
  std::vector<std::string> Parts;
  bool HasStar = false;
  for (const MethodParameter &Each : M.Parameters) {
    if (Each.IsKeywordOnly && !std::exchange(HasStar, true))
      Parts.emplace_back("*");
    Parts.push_back(Each.Name + ": " + toString(Each.Takes) +
                    (Each.Default ? " = " + *Each.Default : ""));
  }
  return M.Name + "(" + join(Parts, ", ") + ") -> " + toString(M.Returns);
}

static Expected<MethodParameter> parseParameter(StringRef Text) {
  MethodParameter Result;
  StringRef Declared = Text.take_front(findOutside(Text, '='));
  if (Declared.size() < Text.size())
    Result.Default = Text.drop_front(Declared.size() + 1).trim().str();
  auto [Name, Annotation] = Declared.split(':');
  Result.Name = Name.trim().str();
  if (!isName(Result.Name) || !Declared.contains(':') || Result.Default == "")
    return failure(
        "'{0}' is not a parameter of the form 'name: Type = default'",
        excerpt(Text));
  if (Error Problem = parseType(Annotation.trim()).moveInto(Result.Takes))
    return Problem;
  return Result;
}

Expected<Method> parseMethod(StringRef Text, bool HasSelf) {
  auto [Name, Rest] = Text.split('(');
  size_t Close = findOutside(Rest, ')');
  StringRef Returns =
      Close == StringRef::npos ? "" : Rest.drop_front(Close + 1).trim();
  if (!isName(Name.trim()) || !Returns.consume_front("->"))
    return failure("'{0}' is not a method of the form 'name(...) -> Type'",
                   excerpt(Text));

  Method Result{Name.trim().str()};
  StringSet<> Names;
  bool IsKeywordOnly = false;
  for (StringRef Item : splitItems(Rest.take_front(Close))) {
    if (std::exchange(HasSelf, false))
      continue;
    if (Item == "*") {
      IsKeywordOnly = true;
      continue;
    }
    Expected<MethodParameter> Parameter = parseParameter(Item);
    if (!Parameter)
      return Parameter.takeError();
    if (!Names.insert(Parameter->Name).second)
      return failure("'{0}' has two parameters named '{1}'",
                     excerpt(Result.Name), excerpt(Parameter->Name));
    Parameter->IsKeywordOnly = IsKeywordOnly;
    Result.Parameters.push_back(std::move(*Parameter));
  }
  if (Error Problem = parseType(Returns.trim()).moveInto(Result.Returns))
    return Problem;
  return Result;
}

} // namespace torch_tidy
