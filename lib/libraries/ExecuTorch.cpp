/// \file
/// ExecuTorch's Module. The inputs of a method stay set from one call to the
/// next, so one that is made in sight has a part: the address of a List that
/// names those which it has been given.

#include "lib/libraries/ExecuTorch.h"
#include "lib/domains/shapes/ShapeDomain.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/libraries/TorchScript.h"
#include "lib/link/Operators.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace torch_tidy {

static Value programOf(LibraryCall &C) {
  return C.Run.domain<ModelDomain>().bindBySource(C.Run, C.read(0),
                                                  Runtime::Program);
}

/// A class that derives from Module may have other members of the same names.
static bool isModulesOwn(LibraryCall &C) {
  return C.hasObject() && is_contained(split(ProgramClasses, ' '), C.scope());
}

static Ruling create(LibraryCall &C) {
  Frame &Run = C.Run;
  if (C.size() == 0 ||
      !is_contained(split(ProgramClasses, ' '), C.result().Name.text()))
    return std::nullopt;
  for (const Argument &Given : C.from(0))
    if (Given.Type->Name.text() == "std::unique_ptr")
      Run.lose(Given.Item, Run.lostHere("it is given to a Module"));
  Value History = Run.allocate(makeTerm(List{}));
  return Run.each(
      Run.domain<ModelDomain>().loadFrom(Run, pathAt(C, 0), Runtime::Program),
      [&](const Datum &One) {
        return One.is<Term>() ? One.withParts({History}) : One;
      });
}

// The inputs that have been set.

static Value inputNamed(Symbol Method, int64_t Index) {
  return String{Symbol(text("{0} {1}", Index, Method))};
}

/// With no \p Indices, or no \p Method, any may have been set.
static void noteSet(Frame &Run, const Datum &Module, Symbol Method,
                    std::optional<ArrayRef<int64_t>> Indices) {
  for (int64_t Index : Indices.value_or(ArrayRef(InputSet::AnyIndex)))
    Run.record(InputSet{Method, Index});
  for (const Value &History : Module.parts())
    Run.store(
        History, Run.each(Run.load(History), [&](const Datum &Old) -> Value {
          if (!itemsOf(Old) || !Indices || Method.empty())
            return Run.Symbols.fresh(Run.lostHere("it may set any input"));
          std::vector<Value> Set = Old.parts();
          for (int64_t Index : *Indices)
            if (Value Name = inputNamed(Method, Index);
                !is_contained(Set, Name))
              Set.push_back(Name);
          return makeTerm(List{}, std::move(Set));
        }));
}

/// Whether the inputs of \p Entry after the first \p Given have been set.
static Attempts findRest(Frame &Run, const Datum &Module,
                         const EntryPoint &Entry, size_t Given) {
  const ScriptValue &Model = *Module.as<ScriptValue>();
  if (Given == Entry.Inputs.size())
    return {attemptOn(Model)};
  Value Histories =
      Module.parts().empty() ? Null{} : Run.load(Module.parts()[0]);
  // A loop that sets them may make no turn.
  if (!all_of(Histories,
              [](const Alternative &Next) { return itemsOf(Next.Is); }))
    Histories = Null{};
  return attemptEach(Run, Histories, [&](const Alternative &History) {
    std::optional<ArrayRef<Value>> Set = itemsOf(History.Is);
    Attempt Own = attemptOn(Model);
    Symbol Method(Entry.Name);
    for (size_t Index = Given; Index < Entry.Inputs.size(); ++Index) {
      if (Set ? is_contained(*Set, inputNamed(Method, Index))
              : !Run.Code.isWhole() ||
                    Run.domain<EntryDomain>().mayBeSet(Run, Method, Index))
        continue;
      Own = wrongCount(Model, Entry, Given, "");
      Own.Failure->After += text(", and {0} has set input {1}",
                                 Set ? "nothing" : "no code in sight", Index);
      Own.Failure->IsRisk = !Set;
      return Attempts{Own};
    }
    if (!Set)
      Own.Doubt = Run.lostHere("it needs inputs that were set earlier");
    return Attempts{Own};
  });
}

// The inputs that a call gives.

/// Whether \p Given is known to be, or not to be, the value that was exported.
static std::optional<bool> isExported(const Port &Wanted, const Value &Given) {
  int64_t Whole = Wanted.Literal == "true";
  double Real = 0;
  if (!Wanted.Literal || Given.size() != 1)
    return std::nullopt;
  if (const auto *Number = Given.only<Integer>();
      Number && Wanted.Is != Saved::Float &&
      (Wanted.Is == Saved::Bool || to_integer(*Wanted.Literal, Whole)))
    return Number->Number == Whole;
  std::optional<double> Number = realOf(Given.begin()->Is);
  if (Wanted.Is != Saved::Float || !Number || !to_float(*Wanted.Literal, Real))
    return std::nullopt;
  return std::abs(*Number - Real) <= 1e-4 + std::abs(1e-5 * Real);
}

static Attempt giveOne(Frame &Run, const ScriptValue &Model,
                       const EntryPoint &Entry, size_t Index,
                       const Datum &Given) {
  const Port &Wanted = Entry.Inputs[Index];
  Saved::Kind Is = kindOf(Given);
  auto Refuse = [&](const std::string &Problem, std::string Advice) {
    return failure(
        Model, CallMismatch, "",
        text("input {0} of {1}", Index, prefixFor(Model.model(), Entry)),
        text(" takes {0}, so the call fails", Problem), std::move(Advice));
  };
  Attempt Own = attemptOn(Model);
  if (Is == Saved::Other || Wanted.Is == Saved::Other) {
    Own.Doubt = whyUnknown(Run, Given);
    return Own;
  }
  if (Is != Wanted.Is)
    return Refuse(
        text("{0}, but is given {1}", typeOf(Wanted), typeOf(Port{Is})),
        Is == Saved::Bool && Wanted.Is == Saved::String
            ? "a string literal makes an EValue that holds a bool"
            : "it is " + toString(Entry));
  if (Is == Saved::Tensor || Is == Saved::None)
    return Own;
  std::optional<bool> IsSame = isExported(
      Wanted,
      Given.parts().empty() ? Value() : Given.parts()[0].under(Run.Here));
  if (IsSame == false)
    return Refuse(text("only {0}, but is given another value", *Wanted.Literal),
                  "exporting fixes a number at its example's value; export it "
                  "as a tensor, if it must vary");
  if (!IsSame)
    Own.Doubt = Run.lostHere("a number must be the one that was exported");
  return Own;
}

/// Gives \p Entry its inputs from \p First on, on each path that is still good.
static Attempts give(LibraryCall &C, const ScriptValue &Model,
                     const EntryPoint &Entry, size_t First,
                     ArrayRef<Value> Items, Attempts All,
                     OutputMaker MakeResult) {
  Frame &Run = C.Run;
  Condition Refused;
  const Cause *Doubt = nullptr;
  std::vector<Offer> Offers;
  Attempts Results;
  for (auto [Offset, Item] : enumerate(Items)) {
    size_t Index = First + Offset;
    Value Tensor;
    for (const Alternative &Next : Item.under(Run.Here)) {
      Attempt Own = giveOne(Run, Model, Entry, Index, Next.Is);
      Own.When = Next.When & ~Refused;
      if (Own.Failure) {
        Refused |= Next.When;
        Results.push_back(std::move(Own));
      } else if ((Next.When & Run.Here).isPossible()) {
        Doubt = Cause::worse(Doubt, Own.Doubt);
      }
      Tensor.add(Next.When,
                 Next.Is.is<Boxed>() && kindOf(Next.Is) == Saved::Tensor
                     ? Next.Is.parts()[0]
                     : Value(Null{}));
    }
    if (Entry.Inputs[Index].Is == Saved::Tensor)
      Offers.push_back(
          {&Entry.Inputs[Index], text("input {0}", Index), Tensor});
  }
  auto How = C.scope().contains("::aten::") ? tensors::Intake::Resized
                                            : tensors::Intake::Copied;
  for (Attempt &Own : All) {
    Own.When &= ~Refused;
    Own.Doubt = Cause::worse(Own.Doubt, Doubt);
    if (Own.Failure)
      Results.push_back(Own);
    else
      Run.when(Own.When, [&] {
        append_range(Results, fitTensors(Run, Model, Entry, Offers, How, Own,
                                         MakeResult));
      });
  }
  return Results;
}

// The members that take a method's name, or else mean "forward".

namespace {

class MethodCall {
public:
  explicit MethodCall(LibraryCall &C)
      : C(C), Run(C.Run), HasName(C.size() > 1 && isText(Run.Code, C.type(1))),
        Names(HasName ? textOf(C, 1) : String{Symbol("forward")}),
        Modules(programOf(C)) {}

  /// The operand after the name, or one after that.
  size_t operand(size_t Offset = 0) const { return 1 + HasName + Offset; }

  using Case = function_ref<Attempts(const Datum &Module, const EntryPoint &)>;
  /// Runs \p WithMethod for each method that the call may find.
  Attempts eachMethod(Case WithMethod) {
    return attemptEach(Run, Modules, [&](const Alternative &Module) {
      Condition Before = Run.Here;
      return attemptEach(Run, Names, [&](const Alternative &Name) {
        return lookUp(Module.Is, Name.Is, whyAnyName(Name.When.given(Before)),
                      WithMethod);
      });
    });
  }

  void noteInputs(std::optional<ArrayRef<int64_t>> Indices) {
    Run.each(Modules, [&](const Datum &Module) {
      return Run.each(Names, [&](const Datum &Name) {
        noteSet(Run, Module,
                Name.is<String>() ? Name.as<String>()->Text : Symbol(),
                Indices);
        return Value();
      });
    });
  }

  Value conclude(Attempts All, Asking Purpose, const Value &Inputs = {},
                 ScriptUse::Kind Is = ScriptUse::Method) {
    return concludeOutcome(C, std::move(All),
                           {Is, {}, shapeOf(Run, Names), shapeOf(Run, Inputs)},
                           Purpose);
  }

private:
  /// Two reads of an item that was lost are not known to agree, so a test of
  /// the name in method_names() would seem not to guard its use.
  const Cause *whyAnyName(Condition Chosen) {
    const Cause *Why =
        Chosen.isConstant() ? nullptr : Run.Symbols.causeOf(Chosen.top());
    return Why && Why->Is == Cause::Lost ? Why : nullptr;
  }

  Attempts lookUp(const Datum &Module, const Datum &Name, const Cause *AnyName,
                  Case WithMethod) {
    const auto *Known = Module.as<ScriptValue>();
    const auto *Text = Name.as<String>();
    const EntryPoint *Entry =
        Known && Text ? Known->model().Contents.findEntry(Text->Text.text())
                      : nullptr;
    if (Known && Text && !Entry && AnyName)
      return {unproved(Run, Module, AnyName)};
    if (Known && Text && !Entry)
      return {
          failure(*Known, UnknownMember, "", "",
                  text(" has no method '{0}'", excerpt(Text->Text.text())),
                  adviceForEntry(Known->model().Contents, Text->Text.text()))};
    if (!Entry || !Entry->IsKnown) {
      return {unproved(Run, Module,
                       !Known  ? nullptr
                       : Entry ? Run.lostHere("its signature is not known")
                               : whyUnknown(Run, Name))};
    }
    Attempts All = WithMethod(Module, *Entry);
    for (Attempt &Own : All)
      Own.Member = Text->Text;
    return All;
  }

  LibraryCall &C;
  Frame &Run;
  bool HasName;
  Value Names, Modules;
};

} // namespace

/// What the call's Result holds: all of the outputs, or the one at \p Only.
static Value resultOf(Frame &Run, const ScriptValue &Model,
                      const EntryPoint &Entry, ArrayRef<Value> Tensors,
                      std::optional<size_t> Only) {
  if (Only)
    return outputAt(Run, Model, Entry, *Only, Tensors[*Only]);
  std::vector<Value> Items;
  for (auto [Index, Tensor] : enumerate(Tensors))
    Items.push_back(outputAt(Run, Model, Entry, Index, Tensor));
  return outputsOf(Run, Model, Entry, std::move(Items));
}

static Attempts executeWith(LibraryCall &C, const Datum &Module,
                            const EntryPoint &Entry, const Datum &Inputs,
                            const Cause *AnyLength) {
  Frame &Run = C.Run;
  const ScriptValue &Model = *Module.as<ScriptValue>();
  std::optional<ArrayRef<Value>> Items = itemsOf(Inputs);
  if (Items && AnyLength && Items->size() < Entry.Inputs.size())
    Items.reset();
  bool OnlySets = C.name() == "set_inputs", GivesFirst = C.name() == "get";
  if (Items && (OnlySets ? Items->size() != Entry.Inputs.size()
                         : Items->size() > Entry.Inputs.size()))
    return {wrongCount(Model, Entry, Items->size(), "")};
  if (GivesFirst && Entry.Outputs.empty())
    return {findOutput(Model, Entry, 0, "", "makes get() fail")};
  Attempts All = {attemptOn(Model)};
  if (Items)
    All = findRest(Run, Module, Entry, Items->size());
  else
    All[0].Doubt = AnyLength ? AnyLength : whyUnknown(Run, Inputs);
  return give(C, Model, Entry, 0, Items.value_or(ArrayRef<Value>()), All,
              [&](ArrayRef<Value> Tensors) {
                return resultOf(Run, Model, Entry, Tensors,
                                GivesFirst ? std::optional(0) : std::nullopt);
              });
}

static Ruling execute(LibraryCall &C) {
  if (!isModulesOwn(C))
    return std::nullopt;
  Frame &Run = C.Run;
  MethodCall Call(C);
  size_t Operand = Call.operand();
  Value Inputs = Operand == C.size()      ? makeTerm(List{})
                 : C.isA(Operand, EValue) ? makeTerm(List{}, {C.read(Operand)})
                                          : C.read(Operand);
  const Cause *AnyLength = whyAnyLength(Run, Inputs);
  Attempts All = Call.eachMethod([&](const Datum &Module, auto &Entry) {
    return attemptEach(Run, Inputs, [&](const Alternative &Next) {
      return executeWith(C, Module, Entry, Next.Is, AnyLength);
    });
  });
  Run.each(Inputs, [&](const Datum &One) {
    auto Indices = to_vector(seq<int64_t>(One.parts().size()));
    if (!itemsOf(One) || !Indices.empty())
      Call.noteInputs(itemsOf(One) ? std::optional(ArrayRef(Indices))
                                   : std::nullopt);
    return Value();
  });
  // A method that takes nothing is how a program offers optional metadata.
  bool MayProbe = C.name() != "forward" && C.name() != "set_inputs" &&
                  Inputs == Value(makeTerm(List{})) &&
                  all_of(All, [](const Attempt &Own) {
                    return !Own.Failure || Own.Member.empty();
                  });
  return Call.conclude(All, MayProbe ? Asking::Whether : Asking::ToRun, Inputs);
}

static Ruling setInput(LibraryCall &C) {
  if (!isModulesOwn(C))
    return std::nullopt;
  Frame &Run = C.Run;
  MethodCall Call(C);
  Value Item = C.read(Call.operand()), Indices = C.read(Call.operand(1));
  Attempts All = Call.eachMethod([&](const Datum &Module, auto &Entry) {
    const ScriptValue &Model = *Module.as<ScriptValue>();
    return attemptEach(Run, Indices, [&](const Alternative &Next) -> Attempts {
      const auto *Index = Next.Is.as<Integer>();
      if (!Index)
        return {unproved(Run, Module, whyUnknown(Run, Next.Is))};
      if (size_t(Index->Number) >= Entry.Inputs.size())
        return {
            failure(Model, CallMismatch, "", prefixFor(Model.model(), Entry),
                    text(" takes {0}, so index {1} makes set_input() fail",
                         counted(Entry.Inputs.size(), "input"), Index->Number),
                    "it is " + toString(Entry))};
      return give(C, Model, Entry, Index->Number, Item, {attemptOn(Model)},
                  [](ArrayRef<Value>) { return Null{}; });
    });
  });
  Run.each(Indices, [&](const Datum &Index) {
    Call.noteInputs(Index.is<Integer>()
                        ? std::optional(ArrayRef(Index.as<Integer>()->Number))
                        : std::nullopt);
    return Value();
  });
  return Call.conclude(All, Asking::ToRun, Item);
}

/// get_output() and set_output() end in an index, and the others have none.
static Ruling useOutputs(LibraryCall &C) {
  if (!isModulesOwn(C))
    return std::nullopt;
  Frame &Run = C.Run;
  MethodCall Call(C);
  bool HasIndex = !C.name().ends_with("s");
  Value Indices = HasIndex ? C.read(C.size() - 1) : Null{};
  Attempts All = Call.eachMethod([&](const Datum &Module, auto &Entry) {
    const ScriptValue &Model = *Module.as<ScriptValue>();
    return attemptEach(Run, Indices, [&](const Alternative &Next) -> Attempts {
      const auto *Index = Next.Is.as<Integer>();
      Attempt Own = attemptOn(Model);
      if (Index)
        Own = findOutput(Model, Entry, Index->Number, "",
                         text("makes {0}() fail", C.name()));
      if (Own.Failure)
        return {Own};
      if ((HasIndex && !Index) || C.name().starts_with("set")) {
        Own.Doubt = HasIndex && !Index
                        ? whyUnknown(Run, Next.Is)
                        : Run.lostHere("a buffer for an output is not judged");
        return {Own};
      }
      return give(C, Model, Entry, 0, {}, {Own}, [&](ArrayRef<Value> Tensors) {
        return resultOf(Run, Model, Entry, Tensors,
                        Index ? std::optional(Index->Number) : std::nullopt);
      });
    });
  });
  return Call.conclude(All, Asking::ToRun);
}

static Ruling findMethod(LibraryCall &C) {
  if (!isModulesOwn(C))
    return std::nullopt;
  MethodCall Call(C);
  bool IsProbe = C.name() == "method_meta";
  Attempts All = Call.eachMethod([](const Datum &Module, const EntryPoint &) {
    return Attempts{attemptOn(*Module.as<ScriptValue>())};
  });
  // Its inputs can be set through the Method, at any time.
  if (C.name() == "method") {
    Call.noteInputs(std::nullopt);
    C.Run.lose(C.read(0), C.Run.lostHere("a Method of it is handed out"));
  }
  return Call.conclude(All, IsProbe ? Asking::Whether : Asking::ToPrepare, {},
                       IsProbe ? ScriptUse::FindMethod : ScriptUse::Method);
}

static Ruling methodNames(LibraryCall &C) {
  constexpr size_t MostFollowed = 256;
  Frame &Run = C.Run;
  return successOf(C, Run.each(programOf(C), [&](const Datum &Module) -> Value {
    const auto *Known = Module.as<ScriptValue>();
    const CppType &Set = Run.Code.argument(C.result());
    if (!Known || Known->model().Contents.Entries.size() > MostFollowed)
      return Run.unknown(Set, Run.lostHere("it asks the model", Cause::Probe));
    Run.domain<ModelDomain>().Bound.markUsed(*Known->Place);
    std::vector<Value> Names;
    for (const EntryPoint &Entry : Known->model().Contents.Entries)
      Names.emplace_back(String{Symbol(Entry.Name)});
    return Run.answer(makeTerm(List{}, std::move(Names)), Set);
  }));
}

/// A method that the program lacks is never loaded. That another is, or that
/// the program is, says nothing of which program it is.
static Ruling isLoaded(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Names = C.size() > 1 ? textOf(C, 1) : Null{};
  return Run.each(programOf(C), [&](const Datum &Module) {
    return Run.each(Names, [&](const Datum &Name) {
      const auto *Known = Module.as<ScriptValue>();
      const auto *Text = Name.as<String>();
      if (Known && Text &&
          !Known->model().Contents.findEntry(Text->Text.text()))
        return Run.answer(Integer{0}, C.result());
      return C.unknown(Run.lostHere(
          "what has been loaded is not followed",
          Name.is<Null>() || (Known && Text) ? Cause::Lost : Cause::Probe));
    });
  });
}

static Ruling load(LibraryCall &C) { return successOf(C, {}); }

/// What a library's subclass adds may set inputs.
static Ruling inspect(LibraryCall &C) {
  if (C.hasObject() && !isModulesOwn(C)) {
    C.Run.record(InputSet{});
    C.Run.lose(C.read(0), C.Run.lostHere("it is given to '" + C.name() + "'"));
  }
  return inspectModule(C);
}

// clang-format off
constexpr Row AccessRows[] = {
  {ProgramClasses, "execute get forward set_inputs", execute},
  {ProgramClasses, "set_input", setInput},
  {ProgramClasses, "get_output get_outputs set_output set_outputs", useOutputs},
  {ProgramClasses, "load_method load_forward method method_meta", findMethod},
};
constexpr Row OtherRows[] = {
  {ProgramClasses, "<new>", create},
  {ProgramClasses, "load num_methods", load},
  {ProgramClasses, "is_loaded is_method_loaded", isLoaded},
  {ProgramClasses, "method_names", methodNames},
  {ProgramClasses, "*", inspect},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{ProgramClasses}};

void addExecuTorch(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.addFor(ShapeTopic, AccessRows);
  Meanings.add(OtherRows);
  Meanings.add(TypeRows);
  addExecuTorchResults(Meanings);
  addExecuTorchValues(Meanings);
}

} // namespace torch_tidy
