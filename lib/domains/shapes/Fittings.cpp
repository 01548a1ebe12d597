#include "lib/domains/shapes/Fittings.h"
#include "lib/domains/model/EntryDomain.h"
#include "lib/domains/shapes/Operands.h"

using namespace llvm;

namespace torch_tidy {

using tensors::Intake;

static Fault faultFor(Frame &Run, const ScriptValue &Model,
                      const EntryPoint &Entry, const Offer &Given,
                      const tensors::Misfit &Found, Intake How) {
  // Read again, so that the notes are about this tensor alone.
  Operands Reader(Run);
  Reader.tensor(Given.Tensor);
  Fault Why = Reader.faultOf("", Found.Wrong);
  Why.Throws = Symbol(How == Intake::Tested ? TorchError : "");
  Why.Subject = Symbol(Model.model().Label);
  Why.After = std::exchange(Why.Before, text("{0} of {1}", Given.Name,
                                             prefixFor(Model.model(), Entry)));
  if (Given.For->Serves == Port::Unused)
    Why.After += ", though the model does not read its values";
  else if (!Found.IsRisk)
    Why.After += How == Intake::Tested    ? ", so forward() throws"
                 : How != Intake::Trusted ? ", so the call fails"
                 : Given.For->Serves == Port::Operand
                     ? ", so the call fails or memory is misread"
                     : ", so its memory is misread";
  // With AOTI_RUNTIME_CHECK_INPUTS it throws, which a test may be waiting for.
  Why.IsRisk |= Found.IsRisk || (How == Intake::Trusted &&
                                 Run.handlerFor(Symbol(RuntimeError)) ==
                                     node::Handler::Recovers);
  return Why;
}

static Attempt fitOnce(Frame &Run, const ScriptValue &Model,
                       const EntryPoint &Entry, ArrayRef<Offer> Offers,
                       Intake How, Attempt Own, OutputMaker MakeResult) {
  Operands Reader(Run);
  tensors::PortFitter Fitter(Entry,
                             How == Intake::Tested ? Intake::Trusted : How);
  std::optional<Fault> Worst;
  for (const Offer &Given : Offers)
    if (auto Found =
            Fitter.fit(*Given.For, Reader.tensor(Given.Tensor), Given.Name))
      if (Fault Why = faultFor(Run, Model, Entry, Given, *Found, How);
          !Worst || (Worst->IsRisk && !Why.IsRisk))
        Worst = std::move(Why);
  Own.When = Run.Here;
  if (How == Intake::Trusted && (!Fitter.isProved() || Own.Doubt))
    Run.record(UnprovedTensors{});
  if (Worst && !Worst->IsRisk) {
    Own.Failure = std::move(Worst);
    return Own;
  }
  if (Worst)
    Run.fail(*Worst, Run.Code.type(Symbol()));

  std::vector<Value> Tensors;
  for (auto [Index, Output] : enumerate(Entry.Outputs))
    Tensors.push_back(
        // An output of which nothing is known may be an undefined tensor.
        bytesOf(Output.Dtype)
            ? Operands(Run).make(
                  Fitter.typeOf(Output),
                  text("{0} of {1}{2}",
                       describePort("output", Entry.Outputs, Index),
                       prefixFor(Model.model(), Entry), Model.model().Label))
            : Value());
  Own.Result = MakeResult(Tensors);
  return Own;
}

Attempts fitTensors(Frame &Run, const ScriptValue &Model,
                    const EntryPoint &Entry, ArrayRef<Offer> Offers, Intake How,
                    const Attempt &SoFar, OutputMaker MakeResult) {
  if (!Run.Meanings.hasDomain<ShapeDomain>()) {
    Attempt Own = SoFar;
    Own.When = Run.Here;
    Own.Result = MakeResult(std::vector<Value>(Entry.Outputs.size()));
    return {Own};
  }
  Attempts All;
  eachChoice(
      Run,
      to_vector(map_range(Offers, [](const Offer &One) { return One.Tensor; })),
      [&] {
        All.push_back(
            fitOnce(Run, Model, Entry, Offers, How, SoFar, MakeResult));
        return Value();
      });
  return All;
}

} // namespace torch_tidy
