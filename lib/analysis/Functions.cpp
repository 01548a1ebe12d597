/// \file
/// Summarises a function: its header, and the passes over its body.

#include "lib/analysis/Interpreter.h"
#include "lib/support/Text.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace torch_tidy {

/// The blocks of one function that may be visited, over all passes.
constexpr size_t MaxEffort = 200'000;

static std::optional<Function> interpret(UnitContext &TU, const ValueDecl &D,
                                         const Stmt &Body) {
  ParentMap Parents(const_cast<Stmt *>(&Body));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Parents.addStmt(Initializer->getInit());
  bool HasTry = false, HasErrors = false;
  forEachNode(&Body, [&](const Stmt &S) {
    HasTry |= isa<CXXTryStmt>(S);
    HasErrors |= isa<Expr>(S) && cast<Expr>(S).containsErrors();
  });
  // The compiler has said what is wrong, and half a function proves nothing.
  if (HasErrors)
    return std::nullopt;

  std::optional<FlowGraph> Graph = FlowGraph::build(D, Body, HasTry);
  Assumptions Assumed;
  for (size_t Effort = 0;
       Graph && (Effort += Graph->nodes().size()) <= MaxEffort;)
    if (auto Result = Interpreter(TU, D, *Graph, Parents, Assumed).run())
      return Result;
  TU.Result.Abandoned.push_back(
      {TU.Sources.locate(D.getLocation()),
       text("'{0}' was not analysed: its control flow is {1}", plainName(D),
            Graph ? text("too large (the limit is {0} block visits)", MaxEffort)
                  : "of a kind that Clang cannot model")});
  return std::nullopt;
}

static void addOverridden(UnitContext &TU, const CXXMethodDecl &Method,
                          std::vector<Symbol> &Ids) {
  for (const CXXMethodDecl *Base : Method.overridden_methods()) {
    Ids.push_back(TU.idOf(*Base));
    addOverridden(TU, *Base, Ids);
  }
}

static void describeMethod(UnitContext &TU, const CXXMethodDecl &Method,
                           FunctionHeader &Header) {
  addOverridden(TU, *Method.getCanonicalDecl(), Header.Overrides);
  const DeclContext *Scope = Method.getParent();
  if (Method.getParent()->isLambda()) {
    Header.Is = FunctionHeader::Lambda;
    Header.Name = Symbol(StringRef(plainName(Method)).rsplit("::").first);
  }
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Record = dyn_cast<CXXRecordDecl>(Scope);
        Record && !Record->isLambda()) {
      Header.Class = TU.idOf(Record);
      break;
    }
  if (!isa<CXXConstructorDecl>(Method))
    return;
  Header.Is = FunctionHeader::Constructor;
  if (!Method.isDefaulted() && isa<CompoundStmt>(Method.getBody()) &&
      TU.Api.kindOf(Method.getParent()) == TypeKind::Module)
    Header.BodyStart =
        TU.Sources.lineAfterBrace(Method.getBody()->getSourceRange());
}

std::optional<Function> summariseFunction(UnitContext &TU,
                                          const FunctionDecl &D) {
  std::optional<Function> Result = interpret(TU, D, *D.getBody());
  if (!Result)
    return Result;
  FunctionHeader &Header = Result->Header;
  Header.Id = TU.idOf(D);
  Header.Name = Symbol(plainName(D));
  const FunctionDecl *Pattern = D.getTemplateInstantiationPattern();
  Header.Where = TU.Sources.locate((Pattern ? Pattern : &D)->getLocation());
  Header.Declared = TU.Sources.locate(D.getCanonicalDecl()->getLocation());
  Header.ReturnsClass =
      TU.idOf(TU.Api.pointee(D.getReturnType())->getAsCXXRecordDecl());
  Header.ReturnsScriptModule =
      TU.Api.kindOf(TU.Api.pointee(D.getReturnType())) ==
      TypeKind::ScriptModule;
  for (const ParmVarDecl *Parameter : D.parameters())
    Header.Parameters.emplace_back(Parameter->getName());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&D))
    describeMethod(TU, *Method, Header);
  if (Header.Class.empty() ||
      (Result->Accesses.empty() && Result->Registrations.empty() &&
       !Header.BodyStart))
    return Result;
  for (const DeclContext *Scope = &D; Scope && !Scope->isFileContext();
       Scope = Scope->getParent())
    if (const auto *Outer = dyn_cast<FunctionDecl>(Scope)) {
      for (const ParmVarDecl *Parameter : Outer->parameters())
        Header.Locals.emplace_back(Parameter->getName());
      for (const Decl *Local : Outer->decls())
        if (isa<VarDecl, BindingDecl>(Local))
          Header.Locals.emplace_back(cast<NamedDecl>(Local)->getNameAsString());
    }
  return Result;
}

std::optional<Function>
summariseInitializer(UnitContext &TU, const ValueDecl &D, const Expr &Init) {
  std::optional<Function> Result = interpret(TU, D, Init);
  if (Result) {
    Location Where = TU.Sources.locate(D.getLocation());
    Result->Header = {TU.idOfStorage(D),
                      Symbol(plainName(D)),
                      isa<FieldDecl>(D)
                          ? TU.idOf(cast<CXXRecordDecl>(D.getDeclContext()))
                          : Symbol(),
                      Where,
                      Where,
                      FunctionHeader::Initializer};
  }
  return Result;
}

} // namespace torch_tidy
