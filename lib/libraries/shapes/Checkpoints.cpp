/// \file
/// The calls that load an archive: whether the file is one, and whether it has
/// what a module registers.

#include "lib/domains/model/Access.h"
#include "lib/domains/shapes/Children.h"
#include "lib/libraries/EntryPoints.h"
#include "lib/libraries/NeuralModules.h"
#include "lib/libraries/Standard.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/signature/Formats.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A torch::serialize::InputArchive that has read a file of the project's.
struct OpenedArchive {
  const BoundModel *File;
};

/// Does what nn::Module::load does, with the file if that is known.
class Loader {
public:
  Loader(Frame &Run, const BoundModel *File, bool MayMove)
      : Run(Run), File(File), MayMove(MayMove) {}

  void load(Record Module, const Saved *From, const std::string &Prefix) {
    if (is_contained(Outer, Module.Object))
      return;
    // A class may read itself in a way of its own.
    if (overrides(Run, Module, "load") &&
        Run.Now.F->Header.Class != Run.identityOf(Module).Type)
      return Run.domain<ShapeDomain>().alterWeights(Run, /*MayResize=*/false);
    Outer.push_back(Module.Object);
    eachChild(
        Run, Module,
        [&](const Child &Own, const Value &Item) {
          const Saved *Entry =
              From && !Own.Name.empty() ? From->find(Own.Name.text()) : nullptr;
          bool IsMissing =
              From && From->Is == Saved::Object && !From->HasMore &&
              !Own.Name.empty() &&
              (!Entry ||
               (Entry->Is != Saved::Other &&
                Entry->Is != (Own.Kind == MemberKind::Module ? Saved::Object
                                                             : Saved::Tensor)));
          std::string Path = Prefix + Own.Name.str();
          if (Own.Kind != MemberKind::Module) {
            Value Tensor = inFact(Run, Item);
            if (IsMissing && Tensor.size() == 1 &&
                presenceOf(Run, Own.Kind, Tensor.begin()->Is) ==
                    Presence::Always)
              failMissing(Own, Path, *From);
            return loadTensor(
                Own, Item,
                Entry && Entry->Is == Saved::Tensor ? Entry : nullptr, Path);
          }
          eachModule(Run, Item, Run.Code.type(Symbol("torch::nn::Module")),
                     [&](ModuleRef Inner) -> Value {
                       const Identity &Is = Run.identityOf(Inner.Whole);
                       bool IsSaved =
                           Is.IsExact &&
                           !Run.Code.findBase(Run.Code.type(Is.Type),
                                              "torch::nn::FunctionalImpl") &&
                           !overrides(Run, Inner.Whole, "is_serializable");
                       if (IsMissing && IsSaved)
                         failMissing(Own, Path, *From);
                       load(Inner.Whole,
                            IsSaved && !IsMissing ? Entry : nullptr,
                            Path + ".");
                       return {};
                     });
        },
        [] {});
    Outer.pop_back();
  }

  /// Reports the first fault that throws, or else the first that is silent.
  void conclude() {
    for (auto &[When, Why] : Faults)
      Run.when(When & ~Reported, [&, &Why = Why] {
        Reported |= Run.Here;
        Run.domain<ShapeDomain>().fail(Run, Why, Run.Code.type(Symbol()));
      });
    Run.when(~Reported, [&] { Run.suits(); });
  }

private:
  void add(const Child &Own, StringRef Path, std::string Before,
           std::string After, std::string Advice, bool Throws) {
    Fault Why{Symbol(CheckpointMismatch),
              Throws ? Symbol(TorchError) : Symbol(),
              Symbol(File->Label),
              std::move(Before),
              std::move(After),
              std::move(Advice),
              Own.At.where(),
              text("'{0}' is registered here", Path),
              !Throws || ShapeDomain::mayHaveRunUnseen(Run)};
    Faults.insert(
        Throws ? find_if(Faults, [](auto &Next) { return Next.second.IsRisk; })
               : Faults.end(),
        {Run.Here, std::move(Why)});
  }

  void failMissing(const Child &Own, StringRef Path, const Saved &From) {
    std::vector<std::string> Names;
    for (const Saved &Next : From.Items)
      if (Next.Is == Saved::Tensor || Next.Is == Saved::Object)
        Names.push_back(Next.Name);
    std::optional<std::string> Nearest = nearestName(Own.Name.text(), Names);
    Names.resize(std::min<size_t>(Names.size(), 12));
    add(Own, Path, "",
        text(" has no {0} '{1}', so loading it throws", toString(Own.Kind),
             Path),
        Nearest         ? text("it has '{0}' there", *Nearest)
        : Names.empty() ? "it has nothing there"
                        : "it has " + listInProse(Names) + " there",
        /*Throws=*/true);
  }

  void loadTensor(const Child &Own, const Value &Item, const Saved *Entry,
                  StringRef Path) {
    eachChoice(Run, Item, [&] {
      Operands Reader(Run);
      tensors::TensorType Has = Reader.tensor(Item), Gets = Has;
      Gets.IsAssumed = !Entry;
      if (Entry) {
        Gets = {Has.Dtype, Has.Where, !is_contained(Entry->Sizes, 0)};
        if (Gets.HasRank)
          append_range(Gets.Sizes, map_range(Entry->Sizes, tensors::Size::of));
        compare(Own, Path, Has, Gets, *Entry);
      }
      Reader.change(Item, Gets, "load()");
      return Value();
    });
  }

  void compare(const Child &Own, StringRef Path, const tensors::TensorType &Has,
               tensors::TensorType &Gets, const Saved &Entry) {
    bool Differs =
        Has.HasRank && Gets.HasRank &&
        !std::equal(Has.Sizes.begin(), Has.Sizes.end(), Gets.Sizes.begin(),
                    Gets.Sizes.end(),
                    [](auto A, auto B) { return !A.differsFrom(B); });
    if (Differs)
      add(Own, Path,
          text("'{0}' is {1}, but silently becomes the {2} of ", Path,
               toString(Has.Sizes), toString(Gets.Sizes)),
          "", "make the module with the sizes that it was saved with",
          /*Throws=*/false);
    if (Has.Dtype == Entry.Dtype)
      return;
    // A tensor on another device takes the file's dtype.
    if (MayMove || Entry.IsOnGpu || Has.Where != tensors::Device::Cpu ||
        !bytesOf(Has.Dtype) || !bytesOf(Entry.Dtype) || Has.IsAssumed) {
      Gets.Dtype = ScalarType::Unknown;
      return;
    }
    // to(dtype) converts this count too, and nothing reads it.
    if (Own.Name.text() == "num_batches_tracked")
      return;
    bool Throws = bytesOf(Entry.Dtype) < bytesOf(Has.Dtype) && Gets.HasRank;
    add(Own, Path,
        text("'{0}' is {1}, but {2} in ", Path, toString(Has.Dtype),
             toString(Entry.Dtype)),
        Throws
            ? ", so loading it throws, or in libtorch 1.13 reads past its end"
            : ", whose bytes are silently misread",
        text("loading converts nothing: call to(torch::k{0}) before it, and "
             "convert back afterwards",
             toString(Entry.Dtype)),
        Throws);
  }

  Frame &Run;
  const BoundModel *File;
  bool MayMove;
  SmallVector<ObjectId> Outer;
  std::vector<std::pair<Condition, Fault>> Faults;
  Condition Reported;
};

} // namespace

Value eachFile(LibraryCall &C, size_t Index,
               function_ref<Value(const BoundModel *)> Case) {
  if (Index >= C.size() || !isText(C.Run.Code, C.type(Index)))
    return Case(nullptr);
  return C.Run.each(textOf(C, Index), [&](const Datum &Path) {
    return Case(Path.is<String>() ? C.Run.domain<ModelDomain>().fileAt(
                                        Path.as<String>()->Text, C.Run.Now)
                                  : nullptr);
  });
}

static void refuseFormat(LibraryCall &C, const BoundModel &File,
                         StringRef Outcome, StringRef Throws,
                         bool IsRisk = false) {
  Fault Why{Symbol(CheckpointMismatch),
            Symbol(Throws),
            Symbol(File.Label),
            "",
            text(" is {0}, so {1}", describeFormat(File.Contents), Outcome),
            howToLoad(File.Contents)};
  Why.IsRisk = IsRisk || ShapeDomain::mayHaveRunUnseen(C.Run);
  C.Run.domain<ShapeDomain>().fail(C.Run, std::move(Why),
                                   C.Run.Code.type(Symbol()));
}

/// Whether \p File is an archive. It fails if it is known not to be.
static bool requireArchive(LibraryCall &C, const BoundModel *File) {
  if (!File || File->Contents.hasCode())
    return File;
  refuseFormat(C, *File, text("{0}::{1}() throws", C.scope(), C.name()),
               TorchError);
  return false;
}

/// A runner takes a library, which is in no format that is read.
static Ruling loadExported(LibraryCall &C) {
  bool IsProgram = C.detail() == "program",
       IsRunner = C.scope().contains("Runner");
  eachFile(C, 0, [&](const BoundModel *File) {
    if (File &&
        (IsRunner ||
         File->Contents.Is != (IsProgram ? Format::Program : Format::Package)))
      refuseFormat(C, *File,
                   IsProgram ? "each call of this Module fails"
                             : text("{0} throws", unqualified(C.scope())),
                   IsProgram ? "" : thrownByLoader(C.Run),
                   /*IsRisk=*/IsProgram);
    return Value();
  });
  return C.Run.Here.isNever() ? Ruling(Value()) : std::nullopt;
}

static Ruling loadScript(LibraryCall &C) {
  eachFile(C, 0, [&](const BoundModel *File) {
    requireArchive(C, File);
    return Value();
  });
  return C.Run.Here.isNever() ? Ruling(Value()) : std::nullopt;
}

static void loadModule(LibraryCall &C, const Value &Address,
                       const BoundModel *File, const Saved *From) {
  eachModule(C.Run, Address, C.Run.Code.type(Symbol("torch::nn::Module")),
             [&](ModuleRef Own) {
               Loader Steps(C.Run, File,
                            /*MayMove=*/C.size() > 2 || C.hasObject());
               Steps.load(Own.Whole, From, "");
               Steps.conclude();
               return Value();
             });
}

/// The files that the configuration binds to the call's module, or to its
/// class.
static std::vector<const ModelPlace *> checkpointsFor(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  SmallVector<Symbol> Names;
  if (const Node *Variable = variableAt(C, 0))
    Names.push_back(
        Variable->as<node::Local>()
            ? Symbol(text(
                  "{0}::{1}", C.Run.Now.F->Header.Name,
                  C.Run.Now.F->Variables[Variable->as<node::Local>()->Index]
                      .Name))
        : Variable->as<node::Member>() ? Variable->as<node::Member>()->Name
                                       : Variable->as<node::Global>()->Name);
  Names.push_back(Code.type(formOf(Code, C.type(0)).Class).Name);
  Names.push_back(C.type(0).Name);
  for (Symbol Name : Names)
    if (std::vector<const ModelPlace *> Places =
            C.Run.domain<ModelDomain>().Bound.checkpointsOf(Name);
        !Places.empty())
      return Places;
  return {};
}

static Ruling loadInto(LibraryCall &C) {
  Frame &Run = C.Run;
  ModuleForm Form = formOf(Run.Code, C.type(0));
  bool IsModule =
      Form.Is == ModuleForm::Holder || Form.Is == ModuleForm::Shared;
  auto Load = [&](const BoundModel *File, StringRef Submodule) -> Value {
    const Saved *From =
        requireArchive(C, File) ? &File->Contents.Contents : nullptr;
    for (StringRef Name : split(Submodule, '.'))
      From = From && !Name.empty() ? From->find(Name) : From;
    if (IsModule && !Run.Here.isNever())
      loadModule(C, C.read(0), File, From);
    if (From && isTensor(C, 0) && From->Is == Saved::Object && !From->HasMore &&
        !From->find("0"))
      Run.domain<ShapeDomain>().fail(
          Run,
          {Symbol(CheckpointMismatch), Symbol(TorchError), Symbol(File->Label),
           "", " holds a module, so loading it into a tensor throws",
           "a tensor is read from the entry '0', which torch::save gives one"},
          Run.Code.type(Symbol()));
    return {};
  };
  std::vector<const ModelPlace *> Places =
      IsModule ? checkpointsFor(C) : std::vector<const ModelPlace *>();
  // Each is tried on the module as it is, as any of them may be the one.
  Value Chosen = Integer{0};
  for (size_t Index = 1; Index < Places.size(); ++Index)
    Chosen = Value::choice(Run.Symbols.freshCondition(Cause::input()),
                           Integer{int64_t(Index)}, Chosen);
  if (Places.empty())
    eachFile(C, 1, [&](const BoundModel *File) { return Load(File, ""); });
  else
    Run.each(Chosen, [&](const Datum &Index) {
      const ModelPlace &Place = *Places[Index.as<Integer>()->Number];
      Run.domain<ModelDomain>().Bound.markUsed(Place);
      return Load(Place.Model, Place.Declared->Submodule);
    });
  if (Run.Here.isNever())
    return Value();
  if (IsModule)
    return C.next();
  Run.lose(C.address(0), Run.lostHere("it is read from a file", Cause::Data),
           Reach::Beyond);
  return std::nullopt;
}

static Ruling openArchive(LibraryCall &C) {
  Value Opened = eachFile(C, 1, [&](const BoundModel *File) -> Value {
    if (requireArchive(C, File))
      return makeTerm(OpenedArchive{File});
    return C.Run.Symbols.fresh(C.Run.lostHere("it is read from a file"));
  });
  C.Run.store(C.address(0), Opened);
  C.Run.mayThrow();
  return Null{};
}

static Ruling loadFromArchive(LibraryCall &C) {
  C.Run.each(C.read(1), [&](const Datum &Archive) {
    const BoundModel *File = Archive.is<OpenedArchive>()
                                 ? Archive.as<OpenedArchive>()->File
                                 : nullptr;
    loadModule(C, C.address(0), File,
               File ? &File->Contents.Contents : nullptr);
    return Value();
  });
  return C.Run.Here.isNever() ? Ruling(Value()) : std::nullopt;
}

/// `archive >> module`, which is no more followed than a file that is not
/// known.
static Ruling extract(LibraryCall &C) {
  if (C.size() == 2 && C.isA(0, "torch::serialize::InputArchive") &&
      !formOf(C.Run.Code, C.type(1)).Class.empty())
    C.Run.domain<ShapeDomain>().alterWeights(C.Run, /*MayResize=*/false);
  return std::nullopt;
}

// clang-format off
constexpr Row Rows[] = {
  {"torch::jit", "load", loadScript},
  {PackageClasses, "<new>", loadExported},
  {ProgramClasses, "<new>", loadExported, "program"},
  {"torch", "load", loadInto},
  {"torch::serialize::InputArchive", "load_from", openArchive},
  {"torch::serialize::InputArchive", "operator>>", extract},
  {"torch::nn::Module", "load", loadFromArchive},
};
// clang-format on

void preferCheckpoints(Rules &Meanings) { Meanings.prefer(Rows, ShapeTopic); }

} // namespace torch_tidy
