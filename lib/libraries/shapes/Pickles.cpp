/// \file
/// torch::pickle_load: the bytes of a file on their way to it, and what is then
/// taken out of its result.

#include "lib/domains/model/Access.h"
#include "lib/libraries/Standard.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/link/Shape.h"
#include "lib/signature/Formats.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A stream on a file, an iterator of that, or all that was read from it.
struct FileBytes {
  Symbol Path;
};

/// A value in a pickle. Its part is the address of an Integer, for as long as
/// nothing can have changed any container from that load.
struct Unpickled {
  static constexpr bool IsAboutModel = true;

  const BoundModel *File;
  const Saved *Is;
  Symbol Path; ///< Of keys; empty for the whole.
};

} // namespace

// Bytes.

static Ruling openStream(LibraryCall &C) {
  size_t First = C.hasObject();
  std::optional<Symbol> Path =
      First < C.size() && isText(C.Run.Code, C.type(First))
          ? onlyString(textOf(C, First))
          : std::nullopt;
  if (!Path || C.hasObject() != (C.name() == "open"))
    return std::nullopt;
  if (!C.hasObject())
    return makeTerm(FileBytes{*Path});
  C.Run.store(C.address(0), makeTerm(FileBytes{*Path}));
  return Null{};
}

static Ruling useStream(LibraryCall &C) {
  Value Stream = C.hasObject() ? C.read(0) : Value();
  if (!Stream.only<FileBytes>())
    return std::nullopt;
  if (C.result().Is == CppType::Bool || C.name() == "tellg" ||
      C.name() == "close")
    return C.unknown(Cause::input());
  if (C.name() == "seekg" && C.size() == 3 && C.read(1) == Value(Integer{0}))
    return C.reference(C.address(0));
  Value Target = C.name() == "read" ? C.read(1) : Value();
  if (!Target.only<Pointer>() ||
      Target.only<Pointer>()->Path != SmallVector<int32_t, 2>{0})
    return std::nullopt;
  C.Run.store(
      Pointer{Target.only<Pointer>()->Object, Target.only<Pointer>()->Field},
      Stream);
  // What is read next does not start the file.
  C.Run.store(C.address(0), C.Run.Symbols.fresh(Cause::input()));
  return C.reference(C.address(0));
}

static Ruling iterate(LibraryCall &C) {
  return C.size() == 1 && C.read(0).only<FileBytes>() ? Ruling(C.read(0))
                                                      : std::nullopt;
}

static Ruling fill(LibraryCall &C) {
  size_t First = C.hasObject();
  if (!C.isA(First, "std::istreambuf_iterator") ||
      !C.read(First).only<FileBytes>())
    return std::nullopt;
  if (!C.hasObject())
    return C.read(0);
  C.Run.store(C.address(0), C.read(1));
  return Null{};
}

// Values.

static std::string describe(const Unpickled &Held) {
  return Held.Path.empty() ? "" : text("'{0}' of ", Held.Path);
}

static Value fail(LibraryCall &C, StringRef Check, StringRef Throws,
                  const Unpickled &Held, std::string After,
                  std::string Advice) {
  return C.Run.domain<ShapeDomain>().fail(
      C.Run,
      {Symbol(Check), Symbol(Throws), Symbol(Held.File->Label), describe(Held),
       std::move(After), std::move(Advice)},
      C.result());
}

static Ruling unpickle(LibraryCall &C) {
  Value Bytes = inFact(C.Run, C.read(0));
  const BoundModel *File = Bytes.only<FileBytes>()
                               ? C.Run.domain<ModelDomain>().fileAt(
                                     Bytes.only<FileBytes>()->Path, C.Run.Now)
                               : nullptr;
  if (!File)
    return std::nullopt;
  const Signature &Contents = File->Contents;
  Unpickled Whole{File, &Contents.Contents};
  if (Contents.Is != Format::Pickle || !Contents.Unreadable.empty())
    return fail(
        C, CheckpointMismatch, TorchError, Whole,
        Contents.Is == Format::Pickle
            ? text(" holds {0}, so pickle_load() throws", Contents.Unreadable)
            : text(" is {0}, so pickle_load() throws",
                   describeFormat(Contents)),
        howToLoad(Contents));
  C.Run.mayThrow();
  C.Run.suits();
  return makeTerm(Whole, {C.Run.allocate(Integer{1})});
}

static Saved::Kind kindFor(StringRef Name) {
  return StringSwitch<Saved::Kind>(Name.drop_front(2))
      .Case("Tensor", Saved::Tensor)
      .Case("GenericDict", Saved::Dict)
      .Case("Int", Saved::Int)
      .Case("Double", Saved::Float)
      .Case("Bool", Saved::Bool)
      .Case("Tuple", Saved::Tuple)
      .Case("List", Saved::List)
      .StartsWith("String", Saved::String)
      .Default(Saved::Other);
}

static Value convert(LibraryCall &C, const Datum &Subject, Saved::Kind Wanted) {
  const Unpickled &Held = *Subject.as<Unpickled>();
  const Saved &Is = *Held.Is;
  if (C.name().starts_with("is"))
    return C.Run.answer(Integer{Is.Is == Wanted}, C.result());
  if (Is.Is != Wanted)
    return fail(C, ResultMismatch, TorchError, Held,
                text(" is {0}, so {1}() throws", toString(Is), C.name()),
                "'torch-tidy model show' lists what the file holds");
  C.Run.suits();
  if (Wanted == Saved::Dict)
    return Subject;
  if (Wanted != Saved::Tensor) {
    C.Run.lose(Subject, C.Run.lostHere("it is read from a file"));
    return C.unknown(C.Run.lostHere("it is read from a file", Cause::Probe));
  }
  tensors::TensorType T{
      Is.Dtype, Is.IsOnGpu ? tensors::Device::Unknown : tensors::Device::Cpu,
      !is_contained(Is.Sizes, 0)};
  if (T.HasRank)
    append_range(T.Sizes, map_range(Is.Sizes, tensors::Size::of));
  return Operands(C.Run).make(T, describe(Held) + Held.File->Label);
}

static Value lookUp(LibraryCall &C, const Datum &Subject, Symbol Key) {
  const Unpickled &Held = *Subject.as<Unpickled>();
  const Saved *Entry = Held.Is->find(Key.text());
  if (C.name() == "contains")
    return C.Run.answer(Integer{Entry != nullptr}, C.result());
  if (Entry) {
    C.Run.suits();
    return makeTerm(Unpickled{Held.File, Entry,
                              Held.Path.empty()
                                  ? Key
                                  : Symbol(text("{0}/{1}", Held.Path, Key))},
                    Subject.parts());
  }
  std::vector<std::string> Keys;
  std::string Advice;
  for (const Saved &Next : Held.Is->Items) {
    Keys.push_back(Next.Name);
    if (Next.Is == Saved::Dict && Next.find(Key.text()))
      Advice = text("it is one level down, in '{0}'", Next.Name);
  }
  if (std::optional<std::string> Nearest = nearestName(Key.text(), Keys);
      Advice.empty())
    Advice = Nearest ? text("did you mean '{0}'?", *Nearest)
                     : "'torch-tidy model show' lists its keys";
  return fail(C, ResultMismatch, OutOfRange, Held,
              text(" has no key '{0}'", Key), Advice);
}

static Ruling useValue(LibraryCall &C) {
  Value Subject = C.hasObject() ? inFact(C.Run, C.read(0)) : Value();
  const auto *Held = Subject.only<Unpickled>();
  if (Held && Held->Is->Is != Saved::Other &&
      inFact(C.Run, C.Run.load(Subject.begin()->Is.parts()[0]))
          .only<Integer>()) {
    if (Saved::Kind Wanted = kindFor(C.name());
        Wanted != Saved::Other && C.isA(0, "c10::IValue"))
      return convert(C, Subject.begin()->Is, Wanted);
    Value Key = C.size() == 2 && (C.name() == "at" || C.name() == "contains")
                    ? inFact(C.Run, C.read(1))
                    : Value();
    if (Key.only<Boxed>() && !Key.begin()->Is.parts().empty() &&
        !Held->Is->HasMore)
      if (std::optional<Symbol> Name = onlyString(Key.begin()->Is.parts()[0]))
        return lookUp(C, Subject.begin()->Is, *Name);
  }
  if (C.hasObject() && !is_contained({"size", "empty", "contains"}, C.name()) &&
      !C.name().starts_with("is"))
    for (const Alternative &Next : C.read(0))
      if (Next.Is.is<Unpickled>())
        C.Run.lose(Next.Is,
                   C.Run.lostHere("it is given to '" + C.name() + "'"));
  return std::nullopt;
}

static Ruling rebox(LibraryCall &C) {
  return C.given() == 1 && C.read(0).only<Unpickled>() ? Ruling(C.read(0))
                                                       : std::nullopt;
}

// clang-format off
constexpr Row LoadRows[] = {
  {"torch torch::jit", "pickle_load", unpickle},
};
constexpr Row Rows[] = {
  {"std::basic_ifstream", "<new> open", openStream},
  {"std::basic_ifstream", "*", useStream},
  {"std::istreambuf_iterator", "<new>", iterate},
  {"std::vector", "<new> assign", fill},
  {"c10::IValue", "<new>", rebox},
  {"c10::IValue c10::Dict", "*", useValue},
};
// clang-format on

void preferPickles(Rules &Meanings) {
  Meanings.prefer(LoadRows, ShapeTopic);
  Meanings.prefer(Rows);
}

} // namespace torch_tidy
