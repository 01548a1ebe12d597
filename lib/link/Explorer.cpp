#include "lib/link/Explorer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

void Explorer::explore(function_ref<void(Calls &)> Act) {
  SaveAndRestore Limit(ConditionTable::fuel(), Linker::FuelOfRoot);
  Activation Log;
  Frame Run(Linked.Code, Meanings, Linked.Stored, Log, /*Caller=*/nullptr);
  Calls Dispatch(Run, Known);
  Act(Dispatch);
}

const Activation *Explorer::explore(const Function &F, unsigned Index,
                                    function_ref<Value(Frame &)> Make) {
  const Program &Code = Linked.Code;
  const Activation *Result = nullptr;
  explore([&](Calls &Dispatch) {
    Frame &Run = Dispatch.Run;
    SmallVector<Value> Values;
    if (const CppType &Class = Code.type(F.Header.ThisType);
        !F.Header.ThisType.empty())
      Values.push_back(
          Run.allocate(Run.unknown(Class, Frame::madeByProject()), Class.Id));
    for (unsigned Next = 0; Next < F.ParameterCount; ++Next)
      Values.push_back(
          Next == Index
              ? Make(Run)
              : Run.unknown(Code.type(F.Variables[Next].Type), Cause::input()));
    Dispatch.run(F, Values);
    for (const Step &Taken : Run.Log.Steps)
      Result = Result ? Result : Taken.Callee;
  });
  return Result;
}

} // namespace torch_tidy
