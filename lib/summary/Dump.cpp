#include "lib/summary/Dump.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Prints a line for each thing, and its parts on deeper lines below it.
class Printer {
public:
  Printer(const Summary &Unit, raw_ostream &OS) : Unit(Unit), OS(OS) {
    for (const CppType &T : Unit.Types)
      Spellings[T.Id] = T.Spelling;
  }
  void print();

private:
  void print(const CppType &T);
  void print(const Class &C);
  void print(const Function &F);
  void printTree(const Function &F);

  /// An operand that is yet to be printed.
  struct Child {
    std::string Role;
    NodeId Id;
    unsigned Depth = 0;
  };

  // Each prints a node's own fields, and lists its operands in Children.
  void describe(const node::Nothing &) { OS << "nothing"; }
  void describe(const node::Integer &N) {
    OS << "integer " << N.Number;
    field("name", N.Name);
    field("size-of", N.SizeOf);
  }
  void describe(const node::Real &N) { OS << "real " << N.Digits; }
  void describe(const node::Text &N) {
    (OS << "text \"").write_escaped(N.Contents.text()) << '"';
  }
  void describe(const node::Null &) { OS << "null"; }
  void describe(const node::FunctionAddress &N) { OS << "function " << N.Id; }
  void describe(const node::Aggregate &N) {
    OS << "aggregate";
    for (auto [Index, Item] : enumerate(N.Items))
      child(Index >= N.Fields.size()  ? ""
            : N.Fields[Index].empty() ? "base"
                                      : N.Fields[Index].text(),
            Item);
  }
  void describe(const node::Opaque &N) {
    list("opaque " + N.What.text(), N.Operands);
  }
  void describe(const node::This &) { OS << "this"; }
  void describe(const node::Local &N) { variable("local", N.Index); }
  void describe(const node::Global &N) { OS << "global " << N.Name; }
  void describe(const node::Member &N) {
    list("member " + N.Name.text(), N.Object);
    flag("only-read", N.IsOnlyRead);
  }
  void describe(const node::Storage &N) { list("storage", N.Item); }
  void describe(const node::Decay &N) { list("decay", N.Array); }
  void describe(const node::Load &N) { list("load", N.Address); }
  void describe(const node::Assign &N) {
    OS << (N.IsInitializer ? "initialize" : "assign");
    child("address", N.Address);
    child("item", N.Item);
  }
  void describe(const node::Update &N) {
    OS << "update " << N.Operator;
    flag("yields-old", N.YieldsOld);
    child("address", N.Address);
    child("item", N.Item);
  }
  void describe(const node::Binary &N) {
    list("binary " + N.Operator.text(), {N.Left, N.Right});
  }
  void describe(const node::Convert &N) { list("convert", N.Item); }
  void describe(const node::Call &N);
  void describe(const node::Sequence &N) { list("sequence", N.Items); }
  void describe(const node::Declare &N) {
    variable("declare", N.Index);
    child("", N.Item);
  }
  void describe(const node::Choice &N) {
    OS << "choice";
    child("if", N.Condition);
    child("then", N.Then);
    child("else", N.Else);
  }
  void describe(const node::Loop &N) {
    OS << "loop";
    child("while", N.Condition);
    child("body", N.Body);
  }
  void describe(const node::ForEach &N) {
    variable("for-each", N.Element);
    operand("range", N.Range);
    child("body", N.Body);
  }
  void describe(const node::Switch &N) {
    list("switch", N.Subject);
    for (const node::Case &Next : N.Cases) {
      OS << ' ' << Next.Low;
      if (Next.High != Next.Low)
        OS << ".." << Next.High;
      if (!Next.Name.empty())
        OS << '(' << Next.Name << ')';
      OS << "=L" << Next.Label;
    }
    OS << " otherwise=L" << N.Otherwise;
  }
  void describe(const node::Jump &N) {
    OS << "jump L" << N.Label;
    flag("backward", N.IsBackward);
  }
  void describe(const node::Label &N) {
    OS << "label L" << N.Id;
    flag("revisited", N.IsRevisited);
  }
  void describe(const node::Return &N) {
    list("return", N.Item);
    flag("fails-program", N.FailsProgram);
  }
  void describe(const node::Throw &N) { list("throw", N.Item); }
  void describe(const node::Try &N) {
    constexpr const char *Kinds[] = {"recovers", "reports", "rethrows",
                                     "aborts"};
    OS << "try";
    child("body", N.Body);
    for (const node::Handler &Next : N.Handlers)
      child("catch (" + (Next.Type.empty() ? "..." : spell(Next.Type)) + ") " +
                Kinds[Next.Is],
            Next.Body);
  }
  void describe(const node::Cleanup &N) {
    OS << "cleanup";
    child("body", N.Body);
    child("action", N.Action);
  }

  void child(const Twine &Role, NodeId Id) {
    if (Id != NoNode)
      Children.push_back({Role.str(), Id});
  }
  void list(const Twine &Heading, ArrayRef<NodeId> Items) {
    OS << Heading;
    for (NodeId Id : Items)
      child("", Id);
  }
  void operand(StringRef Role, const Operand &Given) {
    constexpr const char *Ways[] = {"", " const&", " &", " &&"};
    child((Given.IsDefault ? "default " : "") + Role +
              Ways[unsigned(Given.How)],
          Given.Item);
  }
  void variable(StringRef Heading, unsigned Index) {
    OS << Heading << ' ' << Current->Variables[Index].Name << '#' << Index;
  }
  void flag(StringRef Name, bool IsSet) {
    if (IsSet)
      OS << ' ' << Name;
  }
  void field(StringRef Name, Symbol Text) {
    if (!Text.empty())
      OS << ' ' << Name << '=' << Text;
  }
  void types(StringRef Name, ArrayRef<Symbol> Ids) {
    if (!Ids.empty())
      OS << ' ' << Name << "=("
         << join(map_range(Ids, [&](Symbol Id) { return spell(Id); }), ", ")
         << ')';
  }
  void place(const Location &Where) {
    if (Where.isValid())
      OS << " at " << Where.File << ':' << Where.Line << ':' << Where.Column;
  }
  StringRef spell(Symbol Type) const {
    Symbol Spelling = Spellings.lookup(Type);
    return (Spelling.empty() ? Type : Spelling).text();
  }

  const Summary &Unit;
  raw_ostream &OS;
  DenseMap<Symbol, Symbol> Spellings;
  const Function *Current = nullptr;
  std::vector<Child> Children;
};

void Printer::describe(const node::Call &N) {
  constexpr const char *Kinds[] = {"call",      "call virtual", "call indirect",
                                   "construct", "copy",         "copy-assign"};
  OS << Kinds[N.Is];
  field("scope", N.Scope);
  field("name", N.Name);
  types("type-arguments", N.TypeArguments);
  flag("project", !N.Function.empty());
  flag("yields-address", N.YieldsAddress);
  flag("noexcept", !N.MayThrow);
  flag("noreturn", !N.Returns);
  if (N.Object)
    operand("object", *N.Object);
  for (const Operand &Argument : N.Arguments)
    operand("argument", Argument);
}

void Printer::print(const CppType &T) {
  constexpr const char *Kinds[] = {"other",   "void",      "bool",  "character",
                                   "integer", "enum",      "real",  "null",
                                   "pointer", "reference", "array", "record",
                                   "function"};
  OS << "type " << spell(T.Id) << ": " << Kinds[T.Is];
  field("name", T.Name);
  flag("project", T.IsProject);
  types("arguments", T.Arguments);
  flag("first-is-const", T.FirstIsConst);
  for (Symbol Id : T.FunctionArguments)
    field("function", Id);
  types("bases", T.Bases);
  if (T.Low != T.High)
    OS << " range=" << T.Low << ".." << T.High;
  flag("has-gaps", T.HasGaps);
  OS << '\n';
}

void Printer::print(const Class &C) {
  constexpr const char *Access[] = {"public", "protected", "private"};
  constexpr const char *Kinds[] = {"method", "const method", "static method",
                                   "constructor", "destructor"};
  OS << (C.IsClosure ? "closure " : "class ") << C.Name;
  place(C.Where);
  OS << '\n';
  for (const Field &Member : C.Fields) {
    OS << "  field " << Member.Name << ' ' << Access[unsigned(Member.Visible)];
    flag("const", Member.IsConst);
    flag("mutable", Member.IsMutable);
    OS << " : " << spell(Member.Type) << '\n';
  }
  for (const MethodDeclaration &Method : C.Methods)
    OS << "  " << Kinds[Method.Is] << ' ' << Method.Name << '\n';
}

void Printer::print(const Function &F) {
  constexpr const char *Kinds[] = {"function", "constructor", "destructor",
                                   "lambda", "initializer"};
  const FunctionHeader &Header = F.Header;
  OS << '\n' << Kinds[Header.Is] << ' ' << Header.Name;
  flag("external", Header.IsExternal);
  place(Header.Where);
  OS << "\n  id " << Header.Id << '\n';
  if (!Header.ThisType.empty())
    OS << "  this : " << spell(Header.ThisType) << '\n';
  for (Symbol Id : Header.Overrides)
    OS << "  overrides " << Id << '\n';
  if (!Header.Returns.empty())
    OS << "  returns " << spell(Header.Returns) << '\n';
  Current = &F;
  for (auto [Index, Next] : enumerate(F.Variables)) {
    variable(Index < F.ParameterCount ? "  parameter" : "  variable", Index);
    OS << " : " << spell(Next.Type) << '\n';
    child("default of " + Next.Name.text(), Next.Default);
  }
  child("body", F.Body);
  printTree(F);
}

/// Without recursion, as a long `else if` chain is as deep as it is long.
void Printer::printTree(const Function &F) {
  std::vector<Child> Pending;
  for (unsigned Depth = 0;;) {
    for (Child &Next : reverse(Children))
      Pending.push_back({std::move(Next.Role), Next.Id, Depth + 1});
    Children.clear();
    if (Pending.empty())
      return;
    Child Next = std::move(Pending.back());
    Pending.pop_back();
    Depth = Next.Depth;
    const Node &N = F[Next.Id];
    OS.indent(2 * Depth) << Next.Role << (Next.Role.empty() ? "" : ": ");
    std::visit([&](const auto &Is) { describe(Is); }, N.Is);
    if (!N.Type.empty())
      OS << " : " << spell(N.Type);
    if (N.Where.isValid())
      OS << " @" << N.Where.Line << ':' << N.Where.Column;
    OS << '\n';
  }
}

void Printer::print() {
  OS << "summary of " << Unit.MainFile << '\n';
  for (const CppType &T : Unit.Types)
    print(T);
  for (const Class &C : Unit.Classes)
    print(C);
  for (const GeneratedClass &Next : Unit.Generated)
    OS << "generated " << spell(Next.Id) << " in " << Next.File << '\n';
  for (const Global &Next : Unit.Globals) {
    OS << "global " << Next.Name;
    flag("const", Next.IsConst);
    flag("external", Next.IsExternal);
    OS << " : " << spell(Next.Type) << '\n';
  }
  for (const Function &F : Unit.Functions)
    print(F);
  for (const Note &Trouble : Unit.Abandoned) {
    OS << "\nabandoned";
    place(Trouble.Where);
    OS << ": " << Trouble.Message << '\n';
  }
}

} // namespace

void dump(const Summary &Unit, raw_ostream &OS) { Printer(Unit, OS).print(); }

} // namespace torch_tidy
