/// \file
/// A Future is a Record, whose slot says how it was completed. The one that
/// runHook returns is judged as the Reducer would find it.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_FUTURES_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_FUTURES_H

#include "lib/link/Frame.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

constexpr llvm::StringLiteral FutureClass = "c10::ivalue::Future";
constexpr llvm::StringLiteral HookInterface = "c10d::CommHookInterface";
/// The Reducer divides before it runs this hook, which it has by default.
constexpr llvm::StringLiteral SummingHook = "c10d::_AllReduceBySumCommHook";
constexpr char BuiltinHooks[] =
    "c10d::AllReduceCommHook c10d::FP16CompressCommHook "
    "c10d::_AllReduceBySumCommHook";

/// Two enumerators of c10d::ReduceOp.
enum : int64_t { ReduceSum = 0, ReduceAverage = 1 };
/// A ReduceOp of PREMUL_SUM. Its part is the factor.
struct PreMultipliedSum {};

/// What a Future's slot holds once it has a value, or is sure to get one.
struct Completion {
  enum Kind : uint8_t { Marked, Chained, Failed };

  Kind Is = Marked;
  Site At;
  bool HoldsNoTensor = false; ///< That is proved.
};

/// A fact: a Future is built, and is given no devices.
struct BuiltWithoutDevices {};

/// Whether \p F overrides c10d::CommHookInterface::runHook.
bool isRunHook(const Program &Code, const Function &F);
/// The runHook of an object of just the class \p Id, if it is in sight.
const Function *runHookOf(const Program &Code, Symbol Id);
/// Whether the class \p Id has a parseHookResult that the project wrote.
bool hasOwnParser(const Program &Code, Symbol Id);

/// Whether \p Item is proved to be neither a tensor nor a list of them.
bool isNoTensor(const Datum &Item);
void complete(Frame &Run, const Value &Future, Completion How);
/// Judges \p Result, which runHook is returning.
void handToReducer(Frame &Run, const Value &Result);

struct PendingFuture {
  Site Built, Returned;
  bool IsEverCompleted = false;
};
/// The Futures that runHook may return incomplete, and that nothing else keeps.
std::vector<PendingFuture> pendingFutures(const Trace &Seen);

/// Where Futures are built without devices that runHook returns with a tensor
/// that may be on a GPU.
std::vector<StepIn> futuresWithoutDevices(const Trace &Seen);

} // namespace torch_tidy

#endif
