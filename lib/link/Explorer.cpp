#include "lib/link/Explorer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

const Activation *Explorer::explore(const Function &F, unsigned Index,
                                    function_ref<Value(Frame &)> Make) {
  const Program &Code = Linked.Code;
  SaveAndRestore Limit(ConditionTable::fuel(), Linker::FuelOfRoot);
  Activation Log;
  Frame Run(Code, Linked.Meanings, Linked.Stored, Log, /*Caller=*/nullptr);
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
  Calls(Run, Known).run(F, Values);
  auto Call =
      find_if(Log.Steps, [](const Step &Taken) { return Taken.Callee; });
  return Call == Log.Steps.end() ? nullptr : Call->Callee;
}

} // namespace torch_tidy
