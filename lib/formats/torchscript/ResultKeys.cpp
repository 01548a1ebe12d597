/// \file
/// Proves which keys a returned dictionary can have. It follows the result back
/// through variables and calls to where it was built, and gives up at any use
/// that could add a key unseen.

#include "lib/formats/torchscript/Declarations.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;

namespace torch_tidy {
namespace {

using Keys = std::optional<std::vector<std::string>>;

/// A place where a body mentions a variable.
struct Mention {
  StringRef Before; ///< The rest of the statement, on either side.
  StringRef After;
};

// "name = value" or "name : Type = value", as its name and value.
std::optional<std::pair<StringRef, StringRef>> asAssignment(StringRef Text) {
  StringRef Name = takeToken(Text);
  StringRef Rest = Text.ltrim();
  size_t Equals = findOutside(Rest, '=');
  if (!isName(Name) || Equals == StringRef::npos ||
      (Equals != 0 && !Rest.starts_with(":")))
    return std::nullopt;
  return std::make_pair(Name, Rest.drop_front(Equals + 1).trim());
}

class Prover {
public:
  explicit Prover(const Script &Code) : Code(Code) {}

  Keys keysOf(const Definition &Class, const Method &M);

  /// Whether the whole model's allowance covers a search of \p Steps.
  bool canAfford(size_t Steps) {
    Spent += Steps;
    return Spent <= MaxSteps;
  }

  const Script &Code;

private:
  static constexpr size_t MaxSteps = 10'000'000;
  static constexpr unsigned MaxCallDepth = 32;
  std::map<const Method *, Keys> Known;
  unsigned Depth = 0;
  size_t Spent = 0;
};

/// The search within one method. Each step says whether the proof still holds.
class Search {
public:
  Search(Prover &Outer, const Definition &Class, const Method &M)
      : Outer(Outer), Class(Class), M(M) {}

  Keys run(StringRef Body) {
    std::vector<StringRef> Results;
    while (std::optional<Statement> Next = takeStatement(Body)) {
      StringRef Text = Next->Text;
      // A closure's result is not the method's, and it can outlive the call.
      if (Text.starts_with("def "))
        return std::nullopt;
      index(Text);
      if (Text.consume_front("return "))
        Results.push_back(Text);
    }
    if (Results.empty() ||
        !all_of(Results, [&](StringRef Value) { return addValue(Value); }))
      return std::nullopt;
    while (!Pending.empty())
      if (!addVariable(Pending.pop_back_val()))
        return std::nullopt;
    return std::vector<std::string>(Found.begin(), Found.end());
  }

private:
  void index(StringRef Whole) {
    for (StringRef Rest = Whole; !Rest.empty();) {
      StringRef Token = takeToken(Rest);
      StringRef Before = Whole.drop_back(Rest.size() + Token.size());
      if (isName(Token) && !Before.ends_with("."))
        Mentions[Token].push_back({Before, Rest});
    }
  }

  void follow(StringRef Variable) {
    if (Followed.insert(Variable).second)
      Pending.push_back(Variable);
  }

  bool addKey(StringRef Literal) {
    std::optional<std::string> Key = unquote(Literal.trim());
    if (Key)
      Found.insert(*Key);
    return Key.has_value();
  }

  bool addValue(StringRef Value) {
    if (auto Arguments = inside(Value, "annotate(", ')')) {
      std::vector<StringRef> Items = splitItems(*Arguments);
      Value = Items.size() == 2 ? Items.back() : "";
    }
    if (isName(Value)) {
      follow(Value);
      return true;
    }
    if (std::optional<StringRef> Entries = inside(Value, "{", '}'))
      return all_of(splitItems(*Entries), [&](StringRef Entry) {
        return addKey(Entry.take_front(findOutside(Entry, ':')));
      });
    return Value == "torch.dict()" || addCall(Value);
  }

  // (receiver).method(arguments)
  bool addCall(StringRef Call) {
    if (!Call.consume_front("("))
      return false;
    const Definition *Owner = classOf(takeToken(Call));
    if (!Owner || !Call.consume_front(").") ||
        !Outer.canAfford(Owner->Methods.size()))
      return false;
    const Method *Callee = Owner->findMethod(takeToken(Call));
    if (!Callee || !inside(Call, "(", ')'))
      return false;
    Keys Returned = Outer.keysOf(*Owner, *Callee);
    if (Returned)
      Found.insert(Returned->begin(), Returned->end());
    return Returned.has_value();
  }

  // The class of self, or of a variable that only ever holds one of its
  // members.
  const Definition *classOf(StringRef Receiver) {
    if (Receiver == "self")
      return &Class;
    if (isParameter(Receiver) ||
        !Outer.canAfford(Mentions[Receiver].size() + Class.Attributes.size()))
      return nullptr;
    const Attribute *Member = nullptr;
    for (Mention Each : Mentions[Receiver]) {
      if (Each.Before.ends_with("(") && Each.After.starts_with(")."))
        continue;
      if (Member || !Each.Before.empty() ||
          !Each.After.consume_front(" = self."))
        return nullptr;
      Member = Class.findAttribute(Each.After);
      if (!Member)
        return nullptr;
    }
    return Member ? Outer.Code.Declared.find(Member->Holds) : nullptr;
  }

  bool isParameter(StringRef Name) const {
    return any_of(M.Parameters, [&](const MethodParameter &Each) {
      return Each.Name == Name;
    });
  }

  bool addVariable(StringRef Name) {
    bool IsAssigned = false;
    for (const Mention &Each : Mentions[Name]) {
      if (!Each.Before.empty()) {
        if (!addUse(Each))
          return false;
        continue;
      }
      auto Assignment = asAssignment(statementOf(Each));
      if (!Assignment || !addValue(Assignment->second))
        return false;
      IsAssigned = true;
    }
    return IsAssigned && !isParameter(Name);
  }

  static StringRef statementOf(const Mention &At) {
    return StringRef(At.Before.begin(), At.After.end() - At.Before.begin());
  }

  bool addUse(Mention Use) {
    if (Use.After.starts_with("["))
      return true;
    if (Use.Before.ends_with("torch._set_item(") &&
        Use.After.consume_front(","))
      return addKey(Use.After.take_front(findOutside(Use.After, ',')));
    for (StringRef Reader : {"torch.__contains__(", "torch.len(", "torch.keys(",
                             "torch.values(", "torch.items(", "torch.get("})
      if (Use.Before.ends_with(Reader))
        return true;
    if (!Use.After.empty())
      return false;
    // An alias must keep to the same rules.
    auto Alias = asAssignment(statementOf(Use));
    if (Alias && isName(Alias->second)) {
      follow(Alias->first);
      return true;
    }
    return Use.Before == "return ";
  }

  Prover &Outer;
  const Definition &Class;
  const Method &M;
  StringMap<std::vector<Mention>> Mentions;
  StringSet<> Followed;
  SmallVector<StringRef> Pending;
  std::set<std::string> Found;
};

Keys Prover::keysOf(const Definition &Class, const Method &M) {
  if (M.Returns.Is != Type::Dict ||
      M.Returns.Arguments.front().Is != Type::String || Depth == MaxCallDepth)
    return std::nullopt;
  auto [Entry, IsNew] = Known.try_emplace(&M);
  if (IsNew) {
    ++Depth;
    Entry->second = Search(*this, Class, M)
                        .run(Code.Bodies.lookup(Class.Name + "." + M.Name));
    --Depth;
  }
  return Entry->second;
}

} // namespace

void findResultKeys(Script &Code) {
  Prover Proofs(Code);
  for (auto &[Name, Class] : Code.Declared.Definitions)
    for (Method &Each : Class.Methods)
      Each.ResultKeys = Proofs.keysOf(Class, Each);
}

} // namespace torch_tidy
