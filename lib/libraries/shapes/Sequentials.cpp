/// \file
/// Sequential::forward and AnyModule::forward, which take any arguments and
/// test their exact types at run time.

#include "lib/domains/model/Access.h"
#include "lib/domains/registry/Registry.h"
#include "lib/libraries/NeuralModules.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/tensors/Modules.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// The decayed types of a module's forward(). A null one is not known.
struct Forward {
  SmallVector<const CppType *, 2> Takes;
  size_t Needs = 0;
  const CppType *Gives = nullptr;
  const Function *Own = nullptr; ///< If it is the project's.
  bool IsKnown = false;
};

/// Passes values from one erased module to the next.
class Chain {
public:
  explicit Chain(LibraryCall &C) : C(C), Run(C.Run), Code(C.Run.Code) {
    for (const Argument &Given : C.from(1))
      Values.push_back({C.Dispatch.read(Given), Given.Type});
  }

  void pass(const Value &Address, Symbol HeldAs, StringRef Subject) {
    const CppType &Class = Code.type(HeldAs);
    Forward Callee = forwardOf(Class, Address);
    bool Fits = Callee.IsKnown && check(Callee, Subject);
    const CppType &Result = Callee.Gives ? *Callee.Gives : Code.type(Symbol());
    Ruling Given;
    if (Fits && Callee.Own && !Run.Here.isNever()) {
      // The defaults that are declared for AnyModule need not be those of C++.
      for (const CppType *T : drop_begin(Callee.Takes, Values.size()))
        Values.push_back(
            {Run.unknown(*T, Run.lostHere("it is a default argument")), T});
      Given = C.Dispatch.callMethod({Address, &Class, Passing::ByReference},
                                    "forward", Values, Result);
    } else if (Fits && !Run.Here.isNever()) {
      Given = eachModule(Run, Address, Class, [&](ModuleRef Layer) {
        return runLayer(C.Dispatch, Layer, Values, Result, Subject)
            .value_or(Run.unknown(Result, computed()));
      });
    }
    if (!Given && Class.IsProject && !Run.Here.isNever())
      Run.lose(Address, Run.lostHere("it is given to a module's forward"),
               Reach::Beyond);
    Values = {{Given ? *Given : Run.unknown(Result, computed()), &Result}};
    Source = Subject.str();
  }

  Value finish() {
    const CppType &Has = *Values[0].Type, &Wanted = C.result();
    if (Run.Here.isNever() || Has.Id == Wanted.Id)
      return Values[0].Item;
    if (isPlain(Has) && isPlain(Wanted))
      fail(ResultMismatch,
           text("{0} returns {1}, so forward<{2}>() throws", Source,
                Has.Spelling, Wanted.Spelling),
           text("write forward<{0}>(...)", Has.Spelling));
    return C.unknown(computed());
  }

private:
  const Cause *computed() const {
    return Run.lostHere("it is computed from tensors", Cause::Data);
  }

  /// Whether it is as typeid would see it.
  static bool isPlain(const CppType &T) {
    return !T.Id.empty() && T.Name.text() != "torch::nn::AnyValue" &&
           T.Is != CppType::Array && T.Is != CppType::Function;
  }

  Forward forwardOf(const CppType &Class, const Value &Address) {
    Forward Callee;
    for (const CppType *Part : Code.withBases(Class.Id))
      for (const Function *F : Code.methodsOf(Part->Id))
        if (!Callee.Own && unqualified(F->Header.Name.text()) == "forward" &&
            F->Header.Is == FunctionHeader::Ordinary)
          Callee.Own = F;
    const tensors::Layer *Row = tensors::findLayer(Class.Name.text());
    const CppType &Tensor = Code.type(Symbol("at::Tensor"));
    if (Row) {
      StringRef Second = StringRef(Row->Inputs).split(' ').second;
      Callee.Takes = {&Tensor};
      if (!Second.empty())
        Callee.Takes.push_back(Second == "target" ? &Tensor : nullptr);
      Callee.Needs = 1 + (Second == "target");
      Callee.Gives = Second == "state" ? &recurrentResult(Class) : &Tensor;
      Callee.IsKnown = true;
    }
    // A class's own forward, out of sight, hides that of its base.
    if (!Callee.Own ||
        any_of(Code.withBases(Class.Id), [&](const CppType *Part) {
          const struct Class *Declared = Code.findClass(Part->Id);
          return Declared &&
                 any_of(Declared->Methods,
                        [&](const MethodDeclaration &Method) {
                          return Method.Name.text() == "forward" &&
                                 Code.definitions(Method.Id).empty();
                        });
        }))
      return Callee;

    for (const Variable &Parameter :
         ArrayRef(Callee.Own->Variables).take_front(Callee.Own->ParameterCount))
      Callee.Takes.push_back(&Code.referred(Code.type(Parameter.Type)));
    Callee.Gives = &Code.referred(Code.type(Callee.Own->Header.Returns));
    Callee.Needs = Callee.Takes.size();
    Callee.IsKnown = true;
    if (Values.size() < Callee.Needs)
      if (Ruling Count =
              C.Dispatch.callMethod({Address, &Class, Passing::ByReference},
                                    "_forward_num_required_args", {},
                                    Code.type(Symbol("unsigned int"))))
        Callee.Needs =
            Count->only<Integer>() ? Count->only<Integer>()->Number : 0;
    return Callee;
  }

  /// The project may never name this type, so it is known by its spelling.
  const CppType &recurrentResult(const CppType &Class) {
    Symbol Spelling(
        Class.Name.text().ends_with("LSTMImpl")
            ? "std::tuple<at::Tensor, std::tuple<at::Tensor, at::Tensor>>"
            : "std::tuple<at::Tensor, at::Tensor>");
    return C.result().Spelling == Spelling
               ? C.result()
               : *intern(CppType{Spelling, CppType::Record,
                                 Symbol("std::tuple"), Spelling});
  }

  bool check(const Forward &Callee, StringRef Subject) {
    if (Values.size() < Callee.Needs || Values.size() > Callee.Takes.size()) {
      bool HasDefault = Callee.Own && Values.size() < Callee.Needs &&
                        Callee.Own->Variables[Values.size()].Default;
      fail(CallMismatch,
           text("{0} takes {1}, but is given {2}", Subject,
                counted(Values.size() < Callee.Needs ? Callee.Needs
                                                     : Callee.Takes.size(),
                        "argument"),
                Values.size()),
           HasDefault       ? "default arguments count here only if "
                              "FORWARD_HAS_DEFAULT_ARGS declares them"
           : Source.empty() ? ""
                            : "each module after the first is given just the "
                              "result of the one before");
      return false;
    }
    for (auto [Index, Given] : enumerate(Values))
      if (const CppType *Wanted = Callee.Takes[Index];
          Wanted && isPlain(*Wanted) && isPlain(*Given.Type) &&
          Wanted->Spelling != Given.Type->Spelling) {
        fail(CallMismatch,
             Source.empty()
                 ? text("{0} takes {1} as argument {2}, but is given {3}",
                        Subject, Wanted->Spelling, Index + 1,
                        Given.Type->Spelling)
                 : text("{0} takes {1}, but {2} returns {3}", Subject,
                        Wanted->Spelling, Source, Given.Type->Spelling),
             "the types must be the same, as nothing is converted here");
        return false;
      }
    Run.suits();
    return true;
  }

  void fail(StringRef Check, std::string Message, std::string Advice) {
    Fault Why{Symbol(Check), Symbol(TorchError)};
    Why.Before = std::move(Message);
    Why.Advice = std::move(Advice);
    Run.domain<ShapeDomain>().fail(Run, std::move(Why), Code.type(Symbol()));
  }

  LibraryCall &C;
  Frame &Run;
  const Program &Code;
  SmallVector<Argument, 2> Values;
  std::string Source; ///< What gave them, unless the caller did.
};

} // namespace

static StringRef shortName(const Program &Code, Symbol Class) {
  StringRef Name = unqualified(className(Code, Class));
  Name.consume_back("Impl");
  return Name;
}

static Value failEmpty(LibraryCall &C, std::string Message,
                       std::string Advice) {
  Fault Why{Symbol(EmptyHolder), Symbol(TorchError)};
  Why.Before = std::move(Message);
  Why.Advice = std::move(Advice);
  return C.Run.domain<ShapeDomain>().fail(C.Run, std::move(Why), C.result());
}

/// Each element of \p Sequential, if they are the same on all of these paths.
static std::optional<std::vector<Datum>> elementsOf(Frame &Run,
                                                    Record Sequential) {
  Value Length = inFact(Run, lengthOf(Run, Sequential));
  if (!Length.only<Integer>() ||
      !(Run.Here & Condition::actual()).implies(whereFollowed(Run, Sequential)))
    return std::nullopt;
  std::vector<Datum> All;
  for (int64_t Index = 0; Index < Length.only<Integer>()->Number; ++Index) {
    Value Entry = inFact(Run, entryOf(Run, Sequential, MemberKind::Element,
                                      Symbol(itostr(Index))));
    if (!Entry.only<ModuleEntry>())
      return std::nullopt;
    All.push_back(Entry.begin()->Is);
  }
  return All;
}

static Ruling forwardInTurn(LibraryCall &C) {
  Frame &Run = C.Run;
  Symbol Class = formOf(Run.Code, C.type(0)).Is == ModuleForm::Holder
                     ? formOf(Run.Code, C.type(0)).Class
                     : C.type(0).Id;
  if (!Run.Code.findBase(Run.Code.type(Class), "torch::nn::SequentialImpl") ||
      (C.name() != "forward" && Run.Code.findClass(Class)))
    return std::nullopt;
  std::string Name = nameAt(C, 0, "this Sequential");
  return eachSubject(C, [&](ModuleRef Own) {
    return eachChoice(Run, lengthOf(Run, Own.Whole), [&]() -> Value {
      std::optional<std::vector<Datum>> Elements = elementsOf(Run, Own.Whole);
      if (!Elements)
        return C.next().value_or(C.unknown(asked(C)));
      if (Elements->empty())
        return failEmpty(C, text("{0} is empty, so its forward() throws", Name),
                         "unlike Python's, it does not return its input: add "
                         "torch::nn::Identity(), or test ->is_empty()");
      Run.mayThrow();
      Chain Steps(C);
      for (auto [Index, Entry] : enumerate(*Elements))
        if (Symbol HeldAs = Entry.as<ModuleEntry>()->HeldAs;
            !Run.Here.isNever())
          Steps.pass(Entry.parts()[0], HeldAs,
                     text("element {0} ({1}) of {2}", Index,
                          shortName(Run.Code, HeldAs), Name));
      return Steps.finish();
    });
  });
}

static Ruling walkList(LibraryCall &C) {
  if (C[0].How == Passing::ByReference &&
      C.Run.domain<Registry>().Uses.mayRebindItems(C.Run.Now))
    return std::nullopt;
  Value Whole = inFact(C.Run, C.read(0));
  std::optional<std::vector<Datum>> Elements =
      Whole.only<Record>() ? elementsOf(C.Run, *Whole.only<Record>())
                           : std::nullopt;
  if (!Elements)
    return std::nullopt;
  std::vector<Value> Modules;
  for (const Datum &Entry : *Elements)
    Modules.push_back(Entry.parts()[0]);
  return makeTerm(List{}, std::move(Modules));
}

static Ruling isEmpty(LibraryCall &C) {
  return eachSubject(C, [&](ModuleRef Own) {
    return C.Run.each(lengthOf(C.Run, Own.Whole), [&](const Datum &Length) {
      const auto *Count = Length.as<Integer>();
      return Count ? C.Run.answer(Integer{C.name() == "size" ? Count->Number
                                                             : !Count->Number},
                                  C.result())
                   : C.unknown(asked(C));
    });
  });
}

static Ruling useErased(LibraryCall &C) {
  Value Held = inFact(C.Run, C.read(0));
  std::string Name = nameAt(C, 0, "this AnyModule");
  if (Held.only<Null>())
    return failEmpty(C,
                     text("{0} is empty, so its {1}() throws", Name, C.name()),
                     "assign a module to it first, or test is_empty()");
  const auto *Known = Held.only<ErasedModule>();
  if (!Known || !C.name().ends_with("forward"))
    return std::nullopt;
  C.Run.mayThrow();
  Chain Step(C);
  Step.pass(Held.begin()->Is.parts()[0], Known->HeldAs,
            text("the {0} in {1}", shortName(C.Run.Code, Known->HeldAs), Name));
  return Step.finish();
}

// clang-format off
constexpr Row Rows[] = {
  {"torch::nn::SequentialImpl", "forward", forwardInTurn},
  {"torch::nn::ModuleHolder", "operator()", forwardInTurn},
  {"torch::nn::SequentialImpl", "size is_empty", isEmpty},
  {"torch::nn::ModuleListImpl", "<items>", walkList},
  {"torch::nn::AnyModule", "forward any_forward ptr get", useErased},
};
// clang-format on

void preferSequentials(Rules &Meanings) { Meanings.prefer(Rows, ShapeTopic); }

} // namespace torch_tidy
