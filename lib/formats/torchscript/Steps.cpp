/// \file
/// Reduces a method's body to straight-line steps. A branch or a loop is not
/// followed: what it may change becomes unknown.

#include "lib/formats/torchscript/Declarations.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr size_t MaxSteps = 2000;

// Such a change reaches every alias of the tensor, and steps track none.
bool changesShape(StringRef Operator) {
  return Operator.contains("resize") ||
         is_contained({"as_strided_", "set_", "set_data", "squeeze_",
                       "swapaxes_", "swapdims_", "t_", "transpose_",
                       "unsqueeze_"},
                      Operator);
}

/// \p Text on one line, and without the numbers that vary between exports.
std::string tidy(StringRef Text) {
  std::string Line;
  for (Text = Text.trim(); !Text.empty();) {
    if (isSpace(Text.front()))
      Line += ' ';
    StringRef Token = takeToken(Text);
    if (!Token.starts_with("___torch_mangle_") || !Text.consume_front("."))
      Line += Token;
  }
  return Line;
}

struct Assignment {
  std::vector<StringRef> Names; ///< None for a bare expression.
  StringRef Value;
  bool IsUnpacking = false;
};

/// Nothing if \p Text assigns to anything but local names.
std::optional<Assignment> parseAssignment(StringRef Text) {
  if (Text.starts_with("setattr("))
    return std::nullopt;
  size_t Equals = findOutside(Text, '=');
  if (Equals == StringRef::npos)
    return Assignment{{}, Text};
  StringRef Targets = Text.take_front(Equals).split(':').first;
  Assignment Result{splitItems(Targets), Text.substr(Equals + 1),
                    Targets.contains(',')};
  if (Result.Names.empty() || !all_of(Result.Names, isName) ||
      Result.Value.starts_with("="))
    return std::nullopt;
  return Result;
}

/// Each function gives false if steps cannot describe the method.
class StepFinder {
public:
  std::vector<std::string> run(StringRef Body) {
    std::optional<size_t> Margin;
    while (std::optional<Statement> Next = takeStatement(Body)) {
      Margin = Margin.value_or(Next->Indent);
      bool IsOuter = Next->Indent <= *Margin;
      if (IsOuter && Next->Text != "else:" && !Next->Text.starts_with("elif "))
        closeBlock();
      bool IsKnown = Next->Text.ends_with(":") ? addHeading(Next->Text)
                     : IsOuter                 ? addStep(Next->Text)
                                               : addToBlock(Next->Text);
      if (!IsKnown || Steps.size() > MaxSteps)
        return {};
    }
    closeBlock();
    if (Steps.size() > MaxSteps)
      return {};
    return std::move(Steps);
  }

private:
  static bool consumeReturn(StringRef &Text) {
    StringRef Rest = Text;
    if (takeToken(Rest) != "return")
      return false;
    Text = Rest.empty() ? "None" : Rest;
    return true;
  }

  bool addStep(StringRef Text) {
    if (Text == "pass")
      return true;
    if (consumeReturn(Text)) {
      Steps.push_back("return " + tidy(Text));
      return true;
    }
    std::optional<Assignment> Parsed = parseAssignment(Text);
    if (!Parsed)
      return false;
    std::string Value = tidy(Parsed->Value);
    if (Parsed->IsUnpacking && Parsed->Names.size() == 1)
      Value = "(" + Value + ")[0]";
    Steps.push_back((Parsed->Names.empty() ? "_" : join(Parsed->Names, ", ")) +
                    " = " + Value);
    return true;
  }

  // "for a, b in c:" and "with c as a:" assign too.
  bool addHeading(StringRef Text) {
    StringRef Rest = Text;
    bool IsTarget = takeToken(Rest) == "for";
    while (!Rest.empty()) {
      StringRef Token = takeToken(Rest);
      if (Token == "in" || Token == "as")
        IsTarget = Token == "as";
      else if (IsTarget && isName(Token))
        Changed.insert(Token);
    }
    return addCalls(Text);
  }

  bool addToBlock(StringRef Text) {
    if (consumeReturn(Text))
      return false;
    std::optional<Assignment> Parsed = parseAssignment(Text);
    if (!Parsed)
      return false;
    Changed.insert(Parsed->Names.begin(), Parsed->Names.end());
    return addCalls(Parsed->Value);
  }

  bool addCalls(StringRef Text) {
    for (StringRef Previous; !Text.empty();) {
      StringRef Token = takeToken(Text);
      // An operator resizes the tensor that it is given to write to.
      if (Token == "out" && Text.starts_with("="))
        return false;
      if (std::exchange(Previous, Token) != "." || !Text.starts_with("(") ||
          !(isInPlace(Token) || changesContainer(Token)))
        continue;
      if (changesShape(Token))
        return false;
      StringRef Rest = Text.drop_front();
      StringRef First = takeToken(Rest);
      if (isName(First) && (Rest.starts_with(",") || Rest.starts_with(")")))
        Changed.insert(First);
    }
    return true;
  }

  void closeBlock() {
    if (!Changed.empty())
      Steps.push_back(join(Changed.takeVector(), ", ") + " = ...");
  }

  std::vector<std::string> Steps;
  SetVector<StringRef> Changed; ///< By the block that is being read.
};

} // namespace

void findSteps(Script &Code) {
  for (auto &[Name, Class] : Code.Declared.Definitions)
    for (Method &Each : Class.Methods) {
      Each.Steps = StepFinder().run(Code.Bodies.lookup(Name + "." + Each.Name));
      if (StringRef Self = Code.Selves.lookup(Name + "." + Each.Name);
          Self != "self" && !Self.empty() && !Each.Steps.empty())
        Each.Steps.insert(Each.Steps.begin(), Self.str() + " = self");
    }
}

} // namespace torch_tidy
