/// \file
/// Where inputs come from, where output goes, and the standard exceptions.

#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"

using namespace llvm;

namespace torch_tidy {

/// What the system answers is an input, and the same for the same question.
static Ruling ask(LibraryCall &C) {
  SmallVector<Datum> Operands;
  for (size_t Index = 0; Index < C.given(); ++Index) {
    Value Given =
        isText(C.Run.Code, C.type(Index)) ? textOf(C, Index) : C.read(Index);
    if (C[Index].How == Passing::ByReference)
      return std::nullopt;
    if (Given.size() == 1 && !Given.only<Pointer>() &&
        Given.begin()->Is.parts().empty())
      Operands.push_back(Given.begin()->Is);
  }
  return C.Run.Symbols.derive(Symbol(C.name()), Operands, Cause::input(),
                              boundsOf(C.result()),
                              /*IsApart=*/true);
}

/// A stream on a file is an input, and so is whether it opened.
static Ruling open(LibraryCall &C) {
  return C.Run.Symbols.fresh(Cause::input());
}

static Ruling state(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &Stream) {
    Condition IsGood =
        C.Run.truth(C.Run.derive(C.result(), Symbol("good"), Stream));
    return Value::truthOf(C.detail() == "not" ? ~IsGood : IsGood);
  });
}

/// To print is to read. A string stream keeps what is printed, and so is lost.
static Ruling print(LibraryCall &C) {
  if (!C.isA(0, "std::basic_ostream") || C.type(1).IsProject)
    return std::nullopt;
  Value Stream = C.read(0);
  if (!Stream.only<Null>()) {
    const Cause *Why = C.Run.lostHere("it is printed to a stream");
    for (const Value &Part : {Stream, C.read(1)})
      if (const Cause *Own = C.Run.causeOf(Part); Own && Own->Is > Why->Is)
        Why = C.Run.lostHere("it is printed to a stream", Own->Is);
    C.Run.store(C.address(0), C.Run.Symbols.fresh(Why));
  }
  return C.reference(C.address(0));
}

/// setjmp() returns again, after anything at all has run.
static Ruling returnTwice(LibraryCall &C) {
  const Cause *Why = C.Run.lostHere("longjmp may come back here", Cause::Probe);
  C.Run.Memory.forget(C.Run.globals(), Why);
  return C.unknown(Why);
}

static Ruling nothing(LibraryCall &) { return Null{}; }

static Ruling raise(LibraryCall &C) {
  C.Run.raise(Symbol(C.detail()));
  return Value();
}

// clang-format off
constexpr Row CallRows[] = {
  {":: std", "getenv secure_getenv access", ask},
  {"std::filesystem", "exists is_directory is_regular_file", ask},
  {"std::basic_ifstream", "<new>", open},
  {"std::basic_ifstream", "is_open good <convert>", state},
  {"std::basic_ifstream", "fail operator!", state, "not"},
  {"::", "setjmp _setjmp __sigsetjmp", returnTwice},
  {"std", "cout cerr clog", nothing},
  {"std::basic_ostream", "operator<<", print},
  {"c10::detail", "torchCheckFail torchInternalAssertFail", raise, "c10::Error"},
};
// clang-format on

void addStandardSystem(Rules &Meanings) {
  Meanings.add(CallRows);
  Meanings.addException("c10::Error", "std::exception");
  Meanings.addException("std::runtime_error", "std::exception");
  Meanings.addException("std::logic_error", "std::exception");
  Meanings.addException("std::out_of_range", "std::logic_error");
  Meanings.addException("std::invalid_argument", "std::logic_error");
  Meanings.addException("std::bad_optional_access", "std::exception");
}

} // namespace torch_tidy
