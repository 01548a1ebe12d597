#include "lib/collect/Names.h"
#include "lib/collect/Generated.h"
#include "lib/support/LlvmCompat.h"
#include "lib/support/Text.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torch_tidy {

std::string scopeName(const Decl &D) {
  for (const DeclContext *Outer = D.getDeclContext(); Outer;
       Outer = Outer->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Outer);
    const auto *Method = dyn_cast<CXXMethodDecl>(Outer);
    if (Method && Method->getParent()->isLambda())
      continue;
    if (isa<FunctionDecl>(Outer) ||
        (Named && Named->getIdentifier() && !Outer->isInlineNamespace()))
      return plainName(*Named);
  }
  return "";
}

std::string plainName(const NamedDecl &D) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D);
  std::string Name = Constructor ? Constructor->getParent()->getName().str()
                     : isa<TagDecl>(D) ? D.getName().str()
                                       : D.getNameAsString();
  // `typedef struct {...} Name` has no other name.
  if (const auto *Tag = dyn_cast<TagDecl>(&D);
      Tag && Tag->getTypedefNameForAnonDecl())
    Name = Tag->getTypedefNameForAnonDecl()->getName();
  std::string Scope = scopeName(D);
  return Scope.empty() ? Name : Scope + "::" + Name;
}

QualType typeOf(const CXXRecordDecl &Record) {
  return compat::typeOfRecord<QualType>(Record.getASTContext(), &Record);
}

Names::Names(ASTContext &AST, SourceMap &Sources, Summary &Result)
    : AST(AST), Sources(Sources), Result(Result), Policy(AST.getLangOpts()) {
  Policy.SuppressTagKeyword = true;
  Policy.SuppressUnwrittenScope = true;
  // These would put the checkout's path into a summary.
  Policy.AnonymousTagLocations = false;
  // The linker makes values of these.
  for (QualType Basic : {QualType(AST.VoidTy), QualType(AST.BoolTy),
                         QualType(AST.LongTy), QualType(AST.UnsignedLongTy)})
    idOf(Basic);
}

std::string Names::placeOf(const Decl &D) {
  const SourceManager &SM = AST.getSourceManager();
  SourceLocation Loc = D.getLocation();
  return text("@{0}:{1}", Sources.pathOf(Loc),
              SM.getFileOffset(SM.getFileLoc(Loc)));
}

std::string Names::pathOf(const NamedDecl &D) {
  std::string Name = isa<TagDecl>(D) ? D.getName().str() : D.getNameAsString();
  if (const auto *Outer = dyn_cast<CXXRecordDecl>(D.getDeclContext()))
    return text("{0}::{1}", idOf(*Outer), Name);
  if (const auto *Outer = dyn_cast<FunctionDecl>(D.getDeclContext()))
    return text("{0}::{1}", idOf(*Outer), Name);
  return plainName(D);
}

std::string Names::listOf(ArrayRef<TemplateArgument> Arguments) {
  std::string List;
  llvm::raw_string_ostream OS(List);
  for (const TemplateArgument &Next : Arguments) {
    if (Next.getKind() == TemplateArgument::Type)
      OS << (Next.getAsType().isConstQualified() ? "const " : "")
         << idOf(Next.getAsType());
    else if (Next.getKind() == TemplateArgument::Pack)
      OS << listOf(Next.pack_elements());
    else
      Next.print(Policy, OS, /*IncludeType=*/false);
    OS << ',';
  }
  return List;
}

std::vector<Symbol> Names::typesIn(ArrayRef<TemplateArgument> Arguments) {
  std::vector<Symbol> Types;
  for (const TemplateArgument &Next : Arguments)
    if (Next.getKind() == TemplateArgument::Type)
      Types.push_back(idOf(Next.getAsType()));
    else if (Next.getKind() == TemplateArgument::Pack)
      llvm::append_range(Types, typesIn(Next.pack_elements()));
  return Types;
}

// Two programs in one project may each have a class called Net.
Symbol Names::idOf(const CXXRecordDecl &Declared) {
  const CXXRecordDecl &Record =
      Declared.hasDefinition() ? *Declared.getDefinition() : Declared;
  if (Symbol Known = Ids.lookup(Record.getCanonicalDecl()); !Known.empty())
    return Known;
  std::string Id = pathOf(Record);
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Record))
    Id += "<" + listOf(Instance->getTemplateArgs().asArray()) + ">";
  const CXXRecordDecl *Pattern = Record.getTemplateInstantiationPattern();
  const CXXRecordDecl &Written = Pattern ? *Pattern : Record;
  if (isProject(Written) || Sources.isGenerated(Written)) {
    Id += placeOf(Written);
    // One use of a macro can declare several.
    if (unsigned Earlier = Namesakes[Id]++)
      Id += text("#{0}", Earlier);
  }
  return Ids[Record.getCanonicalDecl()] = Symbol(Id);
}

Symbol Names::idOf(const FunctionDecl &Function) {
  const FunctionDecl *First = Function.getCanonicalDecl();
  if (Symbol Known = Ids.lookup(First); !Known.empty())
    return Known;
  std::string Id = pathOf(*First);
  if (const TemplateArgumentList *Arguments =
          First->getTemplateSpecializationArgs())
    Id += "<" + listOf(Arguments->asArray()) + ">";
  // A class has one spelling whether or not a file completes it.
  Id += "(";
  for (const ParmVarDecl *Parameter : First->parameters())
    Id += QualType(AST.getCanonicalParamType(Parameter->getType()))
              .getAsString(Policy) +
          ",";
  Id += ")";
  if (const auto *Method = dyn_cast<CXXMethodDecl>(First))
    Id += Method->getMethodQualifiers().getAsString() +
          std::string(Method->getRefQualifier(), '&');
  else if (First->isMain() || !First->isExternallyVisible())
    Id += placeOf(*First);
  return Ids[First] = Symbol(Id);
}

Symbol Names::idOf(const FieldDecl &Field) {
  // The members of a union are one place.
  const RecordDecl *Parent = Field.getParent();
  const FieldDecl &Own = Parent->isUnion() ? **Parent->field_begin() : Field;
  if (Symbol Known = Ids.lookup(&Own); !Known.empty())
    return Known;
  Symbol Id(pathOf(Own) +
            (Own.getIdentifier() ? "" : llvm::utostr(Own.getFieldIndex())));
  return Ids[&Own] = Id;
}

Symbol Names::idOf(const VarDecl &Global) {
  const VarDecl &First = *Global.getCanonicalDecl();
  if (Symbol Known = Ids.lookup(&First); !Known.empty())
    return Known;
  std::string Path = pathOf(First);
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(&First))
    Path += "<" + listOf(Instance->getTemplateArgs().asArray()) + ">";
  Symbol Id(First.isExternallyVisible() && !First.isStaticLocal()
                ? Path
                : Path + placeOf(First));
  Symbol Type = idOf(Global.getType());
  Result.Globals.push_back(
      {Id, Symbol(plainName(First)), Type,
       Global.getType().isConstant(AST) || Global.getType()->isReferenceType(),
       First.isExternallyVisible() && !First.isStaticLocal()});
  return Ids[&First] = Id;
}

void Names::describeRecord(const CXXRecordDecl &Record, CppType &Described) {
  Described.Is = CppType::Record;
  Described.Name = Symbol(plainName(Record));
  const CXXRecordDecl *Pattern = Record.getTemplateInstantiationPattern();
  Described.IsProject = isProject(Pattern ? *Pattern : Record);
  // A class within a template has that template's arguments.
  for (const DeclContext *Scope = &Record; Scope->isRecord();
       Scope = Scope->getParent())
    if (const auto *Instance =
            dyn_cast<ClassTemplateSpecializationDecl>(Scope)) {
      ArrayRef<TemplateArgument> Arguments =
          Instance->getTemplateArgs().asArray();
      Described.Arguments = typesIn(Arguments);
      Described.FirstIsConst =
          !Arguments.empty() &&
          Arguments[0].getKind() == TemplateArgument::Type &&
          Arguments[0].getAsType().isConstQualified();
      for (const TemplateArgument &Next : Arguments)
        if (Next.getKind() == TemplateArgument::Integral)
          Described.High = Next.getAsIntegral().getLimitedValue(INT64_MAX);
        else if (Next.getKind() == TemplateArgument::Declaration)
          if (const auto *Function = dyn_cast<FunctionDecl>(Next.getAsDecl()))
            Described.FunctionArguments.push_back(idOf(*Function));
      break;
    }
  if (Record.hasDefinition())
    for (const CXXBaseSpecifier &Base : Record.getDefinition()->bases())
      if (!Base.getType()->isDependentType())
        Described.Bases.push_back(idOf(Base.getType()));
  if (Record.hasDefinition() && Sources.isGenerated(Record)) {
    GeneratedClass Own =
        describeGenerated(*this, *Record.getDefinition(), Described);
    Result.Generated.push_back(std::move(Own));
  }
}

void Names::describeEnum(const EnumDecl &Enum, CppType &Described) {
  Described.Is = CppType::Enum;
  Described.Name = Symbol(plainName(Enum));
  Described.IsProject = isProject(Enum);
  std::set<int64_t> Values;
  if (const EnumDecl *Definition = Enum.getDefinition())
    for (const EnumConstantDecl *Next : Definition->enumerators())
      Values.insert(Next->getInitVal().tryExtValue().value_or(INT64_MAX));
  Described.HasGaps =
      Values.empty() ||
      uint64_t(*Values.rbegin()) - uint64_t(*Values.begin()) >= Values.size();
  // Enumerators with gaps are often flags, which are combined.
  Described.Low = Described.HasGaps ? INT64_MIN : *Values.begin();
  Described.High = Described.HasGaps ? INT64_MAX : *Values.rbegin();
}

CppType Names::describe(QualType T) {
  CppType Described;
  Described.Spelling = Symbol(spell(T));
  auto Wraps = [&](CppType::Kind Is, QualType Inner,
                   const std::string &Suffix) {
    Described.Is = Is;
    Described.Arguments = {idOf(Inner)};
    Described.FirstIsConst = Inner.isConstant(AST);
    Described.Id =
        Symbol(text("{0}{1}{2}", Described.FirstIsConst ? "const " : "",
                    Described.Arguments[0], Suffix));
  };
  Described.Id = Described.Spelling;
  if (T->isDependentType())
    return Described;
  if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl()) {
    Described.Id = Ids[T.getTypePtr()] = idOf(*Record);
    describeRecord(*Record, Described);
  } else if (T->isEnumeralType()) {
    const auto &Enum = *cast<EnumDecl>(T->getAsTagDecl());
    describeEnum(Enum, Described);
    Described.Id =
        Symbol(pathOf(Enum) +
               (isProject(Enum) ? placeOf(*Enum.getCanonicalDecl()) : ""));
    if (Sources.isGenerated(Enum))
      Result.Generated.push_back(describeGenerated(*this, Enum, Described));
  } else if (T->isReferenceType()) {
    Wraps(CppType::Reference, T->getPointeeType(),
          T->isRValueReferenceType() ? "&&" : "&");
  } else if (T->isPointerType()) {
    Wraps(CppType::Pointer, T->getPointeeType(), "*");
  } else if (const ArrayType *Array = AST.getAsArrayType(T)) {
    if (const auto *Sized = dyn_cast<ConstantArrayType>(Array))
      Described.High = Sized->getSize().getLimitedValue(INT64_MAX);
    Wraps(CppType::Array, Array->getElementType(),
          text("[{0}]", Described.High));
  } else if (const auto *Function = T->getAs<FunctionProtoType>()) {
    Described.Is = CppType::Function;
    Described.Arguments = {idOf(Function->getReturnType())};
    for (QualType Parameter : Function->param_types())
      Described.Arguments.push_back(idOf(Parameter));
  } else if (T->isIntegerType()) {
    Described.Is = T->isBooleanType() ? CppType::Bool
                   : T->isCharType()  ? CppType::Character
                                      : CppType::Integer;
    unsigned Bits = AST.getIntWidth(T) - T->isSignedIntegerType();
    Described.High = Bits >= 63 ? INT64_MAX : (int64_t(1) << Bits) - 1;
    Described.Low = T->isSignedIntegerType() ? -Described.High - 1 : 0;
  } else {
    Described.Is = T->isVoidType()           ? CppType::Void
                   : T->isNullPtrType()      ? CppType::Null
                   : T->isRealFloatingType() ? CppType::Real
                                             : CppType::Other;
  }
  return Described;
}

Symbol Names::idOf(QualType Written) {
  if (Written.isNull())
    return {};
  QualType T = Written.getCanonicalType();
  if (!T->isArrayType())
    T = T.getUnqualifiedType();
  const void *Key = T->isArrayType() ? T.getAsOpaquePtr() : T.getTypePtr();
  if (Symbol Known = Ids.lookup(Key); !Known.empty())
    return Known;
  CppType Described = describe(T);
  Ids[Key] = Described.Id;
  // A class's id may take a walk that comes back to the class.
  if (T->isArrayType() || Listed.insert(T.getTypePtr()).second)
    Result.Types.push_back(std::move(Described));
  return Ids.lookup(Key);
}

std::string Names::spell(QualType T) const {
  // A template's argument has lost the name that it was written with.
  std::string Spelling = T.getAsString(Policy);
  constexpr StringRef Expanded = "std::basic_string<char>";
  for (size_t At; (At = Spelling.find(Expanded)) != std::string::npos;)
    Spelling.replace(At, Expanded.size(), "std::string");
  return Spelling;
}

} // namespace torch_tidy
