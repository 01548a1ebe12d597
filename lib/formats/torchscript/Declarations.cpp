#include "lib/formats/torchscript/Declarations.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// Skipping a line could make a member look absent, so none is skipped.
Error unknownForm(StringRef Text) {
  return failure("cannot understand '{0}'", excerpt(Text));
}

// Removes the statements that are indented beyond Indent from Source.
StringRef takeBlock(StringRef &Source, size_t Indent) {
  StringRef Start = Source;
  for (StringRef Ahead = Source;
       std::optional<Statement> Next = takeStatement(Ahead); Source = Ahead)
    if (Next->Indent <= Indent)
      break;
  return Start.drop_back(Source.size());
}

Type typeOfLiteral(StringRef Text) {
  int64_t Whole = 0;
  double Real = 0;
  if (!Text.getAsInteger(10, Whole))
    return {Type::Int};
  if (!Text.getAsDouble(Real))
    return {Type::Float};
  return {Type::String};
}

class ClassParser {
public:
  ClassParser(Definition &Class, Script &Code) : Class(Class), Code(Code) {}

  Error parse(StringRef Body) {
    while (std::optional<Statement> Next = takeStatement(Body)) {
      StringRef Text = Next->Text;
      bool IsMethod = Text.starts_with("def ") && Text.ends_with(":");
      if (Error Problem = IsMethod
                              ? addMethod(Text, takeBlock(Body, Next->Indent))
                              : addData(Text))
        return Problem;
    }
    for (Attribute &Each : Class.Attributes) {
      if (Lists["__parameters__"].contains(Each.Name))
        Each.Is = Attribute::Parameter;
      else if (Lists["__buffers__"].contains(Each.Name))
        Each.Is = Attribute::Buffer;
    }
    for (StringRef List : {"__forward_hooks__", "__forward_pre_hooks__"}) {
      const StringSet<> &Hooks = Lists[List];
      Class.HasForwardHooks |= !Hooks.empty();
      erase_if(Class.Methods,
               [&](const Method &M) { return Hooks.contains(M.Name); });
    }
    return Error::success();
  }

private:
  Error addMethod(StringRef Text, StringRef Body) {
    Expected<Method> Parsed = parseMethod(
        Text.drop_front(strlen("def ")).drop_back(), /*HasSelf=*/true);
    if (!Parsed)
      return Parsed.takeError();
    // The numbers of pickled constants change from one export to the next.
    for (MethodParameter &Each : Parsed->Parameters)
      if (Each.Default && !unquote(*Each.Default) &&
          StringRef(*Each.Default).contains("CONSTANTS."))
        Each.Default = "...";
    Code.Bodies[Class.Name + "." + Parsed->Name] = Body;
    Code.Selves[Class.Name + "." + Parsed->Name] =
        Text.split('(').second.take_while(isNameCharacter);
    Class.Methods.push_back(std::move(*Parsed));
    return Error::success();
  }

  Error addData(StringRef Text) {
    if (Text == "pass")
      return Error::success();
    StringRef Target = Text.take_front(findOutside(Text, '='));
    StringRef Value = Text.substr(Target.size() + 1).trim();
    Target = Target.trim();

    if (auto Quoted = inside(Target, "__annotations__[", ']')) {
      std::optional<std::string> Name = unquote(*Quoted);
      return Name ? addAttribute(*Name, Value) : unknownForm(Text);
    }
    auto [Name, Annotation] = Target.split(':');
    if (!isName(Name.trim()))
      return unknownForm(Text);
    if (!Annotation.empty())
      return addAttribute(Name.trim(), Annotation.trim());
    if (Class.Is == Definition::Enum) {
      Class.Attributes.push_back(
          {Target.str(), Attribute::Constant, typeOfLiteral(Value)});
      return Error::success();
    }
    return addList(Target, Value) ? Error::success() : unknownForm(Text);
  }

  Error addAttribute(StringRef Name, StringRef Annotation) {
    Attribute &Added = Class.Attributes.emplace_back(Attribute{Name.str()});
    if (std::optional<StringRef> Held = inside(Annotation, "Final[", ']')) {
      Added.Is = Attribute::Constant;
      Annotation = *Held;
    }
    return parseType(Annotation).moveInto(Added.Holds);
  }

  // __parameters__ = ["weight", "bias", ]
  bool addList(StringRef Target, StringRef Value) {
    std::optional<StringRef> Items = inside(Value, "[", ']');
    if (!Items || !Target.starts_with("__"))
      return false;
    for (StringRef Item : splitItems(*Items)) {
      std::optional<std::string> Name = unquote(Item);
      if (!Name)
        return false;
      Lists[Target].insert(*Name);
    }
    return true;
  }

  Definition &Class;
  Script &Code;
  StringMap<StringSet<>> Lists;
};

// Heading is what follows "class".
Error parseClass(StringRef Package, StringRef Heading, StringRef Body,
                 Script &Code) {
  StringRef Base = Heading;
  StringRef Name = takeToken(Base);
  auto Kind = StringSwitch<std::optional<Definition::Kind>>(Base)
                  .Case(":", Definition::Class)
                  .Case("(Module):", Definition::Module)
                  .Case("(NamedTuple):", Definition::NamedTuple)
                  .Case("(Enum):", Definition::Enum)
                  .Case("(Interface):", Definition::Interface)
                  .Case("(ModuleInterface):", Definition::Interface)
                  .Default(std::nullopt);
  if (!Kind || !isName(Name))
    return unknownForm(("class " + Heading).str());

  Definition Class{(Package + "." + Name).str(), *Kind};
  if (Expected<Type> Named = parseType(Class.Name); !Named)
    return Named.takeError();
  if (Base.starts_with("(Module"))
    Code.ModuleTypes.insert(Class.Name);
  if (Error Problem = ClassParser(Class, Code).parse(Body))
    return failure("in class {0}: {1}", excerpt(Name),
                   toString(std::move(Problem)));
  // Of two classes with one name, libtorch takes the later.
  Definition &Slot = Code.Declared.Definitions[Class.Name];
  Slot = std::move(Class);
  return Error::success();
}

} // namespace

Error parseDeclarations(StringRef Package, StringRef Source, Script &Into) {
  if (!json::isUTF8(Source) || !json::isUTF8(Package))
    return failure("it is not UTF-8 text");
  Into.Sources.push_back(Source);
  while (std::optional<Statement> Next = takeStatement(Source)) {
    StringRef Body = takeBlock(Source, Next->Indent);
    if (Next->Text.consume_front("class "))
      if (Error Problem = parseClass(Package, Next->Text, Body, Into))
        return Problem;
  }
  return Error::success();
}

} // namespace torch_tidy
