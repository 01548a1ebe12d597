#include "lib/libraries/EntryPoints.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {

Attempts attemptEach(Frame &Run, const Value &Subject,
                     function_ref<Attempts(const Alternative &)> Case) {
  Attempts All;
  for (const Alternative &Next : Subject)
    Run.when(Next.When, [&] {
      for (Attempt &Own : Case(Next)) {
        Own.When &= Next.When;
        All.push_back(std::move(Own));
      }
    });
  return All;
}

const Cause *whyUnknown(Frame &Run, const Datum &Item) {
  const auto *Open = Item.as<List>();
  const Cause *Why = Item.is<Unknown>() ? Run.causeOf(Item)
                     : Open             ? Open->Length
                                        : nullptr;
  return Why ? Why : Run.lostHere("it is not followed exactly");
}

std::string adviceForEntry(const Signature &File, StringRef Name) {
  std::vector<std::string> Names;
  Names.reserve(File.Entries.size());
  for (const EntryPoint &Entry : File.Entries)
    Names.push_back(excerpt(Entry.Name));
  return adviceAmong(Name, std::move(Names),
                     File.Is == Format::Package ? "models" : "methods");
}

Attempt wrongCount(const ScriptValue &Model, const EntryPoint &Entry,
                   size_t Given, StringRef Throws) {
  return failure(Model, CallMismatch, Throws, prefixFor(Model.model(), Entry),
                 text(" takes {0}, but is given {1}",
                      counted(Entry.Inputs.size(), "input"), Given),
                 "it is " + toString(Entry));
}

Value outputsOf(Frame &Run, ScriptValue Model, const EntryPoint &Entry,
                std::vector<Value> Items) {
  Model.Origin = Run.Now;
  Model.Text = Symbol(Model.model().Contents.Is == Format::Package
                          ? "the result"
                          : text("the result of '{0}'", excerpt(Entry.Name)));
  return makeTerm(
      List{false, nullptr, InternTable::find(Outputs{Model, &Entry})},
      std::move(Items));
}

Attempt findOutput(const ScriptValue &Model, const EntryPoint &Entry,
                   int64_t Index, StringRef Throws, StringRef Outcome) {
  if (size_t(Index) < Entry.Outputs.size())
    return attemptOn(Model);
  return failure(Model, ResultMismatch, Throws, prefixFor(Model.model(), Entry),
                 text(" has {0}, so index {1} {2}",
                      counted(Entry.Outputs.size(), "output"), Index, Outcome),
                 "it is " + toString(Entry));
}

static const Outputs *sourceOf(const Datum &Whole) {
  const auto *Items = Whole.as<List>();
  return Items && Items->Source ? Items->Source->as<Outputs>() : nullptr;
}

static bool holdsOutputs(const Value &Item) {
  return any_of(Item,
                [](const Alternative &Next) { return sourceOf(Next.Is); });
}

/// It only judges the index. The vector's own rule then finds the item.
static Ruling index(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Whole = C.read(0);
  if (!holdsOutputs(Whole))
    return std::nullopt;
  bool IsTested = C.name() == "at";
  Value Indices = C.size() == 2 ? C.read(1) : Integer{0};
  Attempts All = attemptEach(Run, Whole, [&](const Alternative &Next) {
    const Outputs *From = sourceOf(Next.Is);
    if (!From)
      return Attempts{Attempt()};
    return attemptEach(Run, Indices, [&](const Alternative &Index) {
      const auto *Number = Index.Is.as<Integer>();
      Attempt Own =
          Number ? findOutput(From->Of, *From->Entry, Number->Number,
                              IsTested ? OutOfRange : "",
                              IsTested ? "throws" : "is out of bounds")
                 : unproved(Run, makeTerm(From->Of), whyUnknown(Run, Index.Is));
      Own.Given = Index.Given;
      return Attempts{Own};
    });
  });
  Value Results =
      conclude(Run, All, {ScriptUse::Element, {}, shapeOf(Run, Indices)});
  if (all_of(All, [](const Attempt &Own) { return Own.Failure; }) ||
      Run.Here.isNever())
    return Results;
  return std::nullopt;
}

static Ruling size(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Whole = C.read(0);
  if (!holdsOutputs(Whole))
    return std::nullopt;
  return Run.each(Whole, [&](const Datum &One) {
    const Outputs *From = sourceOf(One);
    if (!From)
      return C.next().value_or(Value());
    Value Size = answerSize(Run, From->Of, From->Entry->Outputs.size(),
                            toString(*From->Entry));
    return C.name() == "empty" ? Value::truthOf(~Run.truth(Size)) : Size;
  });
}

// clang-format off
constexpr Row Rows[] = {
  {"std::vector", "operator[] at front back", index},
  {"std::vector", "size empty", size},
};
// clang-format on

void addOutputs(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
