#include "tool/driver/sharing/SparingReader.h"
#include "lib/support/LlvmCompat.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/MultiplexExternalSemaSource.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace torch_tidy {
namespace {

/// Equal arguments get equal hashes, in any process. Clang's own hash stops at
/// an argument's name, so that to find one `__or_<is_void<T>, ...>` it loads
/// thousands.
class InstanceHasher {
public:
  uint32_t hash(const NamedDecl &Named, ArrayRef<TemplateArgument> Arguments) {
    const IdentifierInfo *Name = Named.getIdentifier();
    return mix(Name ? llvm::xxh3_64bits(Name->getName()) : 0, hash(Arguments));
  }

private:
  static uint32_t mix(uint32_t Seed, uint32_t Next) {
    return (uint64_t(Seed) << 32 | Next) * 0x9E3779B97F4A7C15 >> 32;
  }

  uint32_t hash(ArrayRef<TemplateArgument> Arguments) {
    uint32_t Result = 1;
    for (const TemplateArgument &Next : Arguments)
      if (Next.getKind() == TemplateArgument::Type)
        Result = mix(Result, hash(Next.getAsType()));
      else if (Next.getKind() == TemplateArgument::Pack)
        Result = mix(Result, hash(Next.pack_elements()));
      else if (Next.getKind() == TemplateArgument::Integral)
        Result = mix(Result, *Next.getAsIntegral().getRawData());
    return Result;
  }

  uint32_t hash(const TagDecl &Tag) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
    const auto *Outer = dyn_cast<TagDecl>(Tag.getDeclContext());
    return mix(hash(Tag, Instance ? Instance->getTemplateArgs().asArray()
                                  : ArrayRef<TemplateArgument>()),
               Outer ? hash(*Outer) : 0);
  }

  uint32_t hash(QualType Sugared) {
    QualType Qualified = Sugared.getCanonicalType();
    const clang::Type *T = Qualified.getTypePtr();
    uint32_t Result = Known.lookup(T);
    if (!Result && !T->isDependentType())
      Known[T] = Result = mix(T->getTypeClass(), hashParts(*T));
    return mix(Result, Qualified.getLocalCVRQualifiers());
  }

  uint32_t hashParts(const clang::Type &T) {
    if (const auto *Builtin = dyn_cast<BuiltinType>(&T))
      return Builtin->getKind();
    if (const TagDecl *Tag = T.getAsTagDecl())
      return hash(*Tag);
    if (T.isPointerType() || T.isReferenceType())
      return hash(T.getPointeeType());
    uint32_t Result = 0;
    if (const auto *Function = dyn_cast<FunctionProtoType>(&T)) {
      Result = hash(Function->getReturnType());
      for (QualType Parameter : Function->param_types())
        Result = mix(Result, hash(Parameter));
    }
    return Result;
  }

  llvm::DenseMap<const clang::Type *, uint32_t> Known;
};

struct OpenPchWriter : PCHGenerator {
  using PCHGenerator::getWriter;
  using PCHGenerator::PCHGenerator;
};

/// Comes after the writer, which gives declarations their numbers.
class Indexer : public ASTConsumer, public ASTMutationListener {
public:
  Indexer(ASTWriter &Writer, const PCHBuffer &Output, InstanceIndex &Index)
      : Writer(Writer), Output(Output), Index(Index) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(
      const ClassTemplateDecl *,
      const ClassTemplateSpecializationDecl *D) override {
    Instances.push_back(D);
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (!Output.IsComplete)
      return;
    InstanceHasher Hasher;
    for (const ClassTemplateSpecializationDecl *D : Instances)
      if (Writer.wasDeclEmitted(D))
        Index.push_back(
            uint64_t(Hasher.hash(*D, D->getTemplateArgs().asArray())) << 32 |
            Writer.getDeclID(D).getRawValue());
    llvm::sort(Index);
  }

private:
  ASTWriter &Writer;
  const PCHBuffer &Output;
  InstanceIndex &Index;
  std::vector<const ClassTemplateSpecializationDecl *> Instances;
};

class SparingSource : public MultiplexExternalSemaSource {
public:
  SparingSource(ASTReader &Reader, const InstanceIndex &Index)
      : MultiplexExternalSemaSource(&Reader, new ExternalSemaSource),
        Reader(Reader), Index(Index) {}

  /// Clang would load every declaration of the same name, in case another
  /// module repeats this one. One file lists a declaration's others itself.
  void CompleteRedeclChain(const Decl *) override {}

  // LLVM 19 has no such call: it loads all the instances of a template.
#if LLVM_VERSION_MAJOR >= 22
  using MultiplexExternalSemaSource::LoadExternalSpecializations;
  bool
  LoadExternalSpecializations(const Decl *D,
                              ArrayRef<TemplateArgument> Arguments) override {
    const auto *Template = dyn_cast<ClassTemplateDecl>(D);
    if (!Template)
      return Reader.LoadExternalSpecializations(D, Arguments);
    serialization::ModuleFile &File =
        Reader.getModuleManager().getPrimaryModule();
    uint64_t Hash = Hasher.hash(*Template, Arguments);
    auto First = llvm::lower_bound(Index, Hash << 32), Next = First;
    for (; Next != Index.end() && *Next >> 32 == Hash; ++Next)
      Reader.GetLocalDecl(File,
                          LocalDeclID::get(Reader, File, uint32_t(*Next)));
    return Next != First;
  }
#endif

private:
  [[maybe_unused]] ASTReader &Reader;
  [[maybe_unused]] const InstanceIndex &Index;
  InstanceHasher Hasher;
};

} // namespace

std::unique_ptr<ASTConsumer>
makeIndexingWriter(CompilerInstance &Compiler,
                   const std::shared_ptr<PCHBuffer> &Output,
                   InstanceIndex &Index) {
  auto Writer = compat::makePchWriter<OpenPchWriter>(Compiler, Output);
  auto Numbers = std::make_unique<Indexer>(Writer->getWriter(), *Output, Index);
  std::vector<std::unique_ptr<ASTConsumer>> Consumers;
  Consumers.push_back(std::move(Writer));
  Consumers.push_back(std::move(Numbers));
  return std::make_unique<MultiplexConsumer>(std::move(Consumers));
}

void readSparingly(CompilerInstance &Compiler, const InstanceIndex &Index) {
  Compiler.getASTContext().setExternalSource(
      new SparingSource(*Compiler.getASTReader(), Index));
}

} // namespace torch_tidy
