// ExecuTorch's Module, Result and EValue. The program is found by its path.
// RUN: rm -rf %t && mkdir -p %t/.git && cd %t && /usr/bin/python3 %S/Inputs/programs.py .
// RUN: cp %s %S/../upstream/.torch-tidy.yaml . && %S/Inputs/run calls.cpp "%{executorch-flags}" "%{executorch-link}"
#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>

#include <cstdlib>
#include <stdexcept>

#include "case.h"

using namespace executorch::extension;
using executorch::aten::ScalarType;
using executorch::runtime::Error;
using executorch::runtime::EValue;
using executorch::runtime::Result;

#define LOAD Module m("speech.pte"); auto x = ones({2, 4}), ids = ones({2}, ScalarType::Long), row = ones({1, 4})
#define MUST(error) ET_CHECK((error) == Error::Ok)

static Result<int64_t> integerOf(Module &m, const std::string &name) {
  auto value = m.get(name);
  if (!value.ok()) return value.error();
  return value->toInt();
}

class Speaker {
  std::unique_ptr<Module> module_ = std::make_unique<Module>("speech.pte");

public:
  int64_t rate() { return module_->get("sample_rate")->toInt(); }
};

// Names.
CASE(right) { LOAD; m.forward({x, ids})->at(1).toTensor(); }
CASE(member) { Speaker().rate(); }
CASE(misspeltFails) { LOAD; m.execute("gorw", x).get(); }
CASE(misspeltCheckedFails) { LOAD; auto result = m.execute("gorw", x); ET_CHECK(result.ok()); }
CASE(misspeltThrownFails) { LOAD; if (!m.execute("gorw", x).ok()) throw std::runtime_error("no"); }
CASE(misspeltLoadFails) { LOAD; MUST(m.load_method("gorw")); }
CASE(misspeltAfterLoadFails) { LOAD; if (m.load() != Error::Ok) return; *m.get("sample_rat"); }
CASE(misspeltTestedWarned) { LOAD; auto result = m.execute("gorw", x); if (!result.ok()) return; result->at(0); }
CASE(fallbackWarned) { LOAD; if (!m.execute("stream", x).ok()) m.execute("grow", x).get(); }
CASE(optionalMetadata) { LOAD; auto size = m.get("vocabulary"); int64_t n = size.ok() ? size->toInt() : 256; }
CASE(optionalByError) { LOAD; auto size = m.get("vocabulary"); if (size.error() == Error::Ok) size->toInt(); }
CASE(requiredMetadataFails) { LOAD; auto size = m.get("vocabulary"); if (!size.ok()) std::abort(); }
CASE(listed) { LOAD; if (m.method_names()->count("stream")) m.execute("stream", x).get(); }
CASE(listedButMisspeltFails) { LOAD; if (m.method_names()->count("grow")) m.execute("gorw", x).get(); }
CASE(ifLoaded) { LOAD; if (m.is_method_loaded("stream")) m.execute("stream", x).get(); }
CASE(unlessLoadedFails) { LOAD; if (!m.is_method_loaded("gorw")) MUST(m.load_method("gorw")); }
CASE(preloadedWarnedWorks) { LOAD; (void)m.load_method("stream"); m.execute(m.is_method_loaded("stream") ? "stream" : "grow", x).get(); }
CASE(described) { LOAD; if (m.method_meta("stream").ok()) m.execute("stream", x).get(); }
CASE(describedFails) { LOAD; m.method_meta("stream")->num_inputs(); }
CASE(byDescriptionUnproved) { LOAD; if (m.method_meta("forward")->num_inputs() == 3) m.forward({x, ids, x}).get(); }
CASE(throughHelper) { LOAD; *integerOf(m, "sample_rate"); }

// The number of inputs.
CASE(tooManyFails) { LOAD; m.execute("grow", {x, x}).get(); }
CASE(tooFewFails) { LOAD; m.forward(x).get(); }
CASE(noneFails) { LOAD; m.forward().get(); }
CASE(setEarlier) { LOAD; MUST(m.set_input(ids, 1)); m.forward(x).get(); }
CASE(allSetEarlier) { LOAD; MUST(m.set_inputs({x, ids})); m.forward().get(); }
CASE(givenEarlier) { LOAD; m.forward({x, ids}).get(); m.forward(x).get(); }
CASE(setInLoopUnproved) { LOAD; std::vector<EValue> all{x, ids}; for (size_t i = 0; i < std::strtoul("2", nullptr, 10); ++i) MUST(m.set_input(all[i], i)); m.forward().get(); }
CASE(setOnAnotherMethodFails) { LOAD; MUST(m.set_input("step", int64_t(3), 1)); m.forward(x).get(); }
CASE(setOnAnotherModuleFails) { LOAD; Module other("speech.pte"); MUST(other.set_input(ids, 1)); m.forward(x).get(); }
CASE(setTooFewFails) { LOAD; MUST(m.set_input(ids, 1)); MUST(m.set_inputs(std::vector<EValue>{x})); }
CASE(setPastTheEndFails) { LOAD; MUST(m.set_input(ids, 2)); }

// Their kinds and values.
CASE(number) { LOAD; m.execute("step", {row, int64_t(3)}).get(); }
CASE(otherNumberFails) { LOAD; m.execute("step", {row, int64_t(4)}).get(); }
CASE(realForIntegerFails) { LOAD; m.execute("step", {row, 3.0}).get(); }
CASE(tensorForIntegerFails) { LOAD; m.execute("step", {row, ids}).get(); }
CASE(integerForTensorFails) { LOAD; m.execute("grow", int64_t(3)).get(); }
CASE(nearReal) { LOAD; auto one = make_tensor_ptr(1.f); m.execute("scale", {one, 0.50001, true}).get(); }
CASE(farRealFails) { LOAD; auto one = make_tensor_ptr(1.f); m.execute("scale", {one, 0.51, true}).get(); }
CASE(otherFlagFails) { LOAD; auto one = make_tensor_ptr(1.f); m.execute("scale", {one, 0.5, false}).get(); }
CASE(literalIsBoolFails) { LOAD; m.execute("speak", {"en", EValue()}).get(); }
CASE(stringUnproved) { LOAD; executorch::aten::ArrayRef<char> en("en", 2); m.execute("speak", {EValue(&en), EValue()}).get(); }

// Their tensors.
CASE(dtypeFails) { LOAD; auto wrong = ones({2}); m.forward({x, wrong}).get(); }
CASE(rankFails) { LOAD; auto wrong = ones({1, 2, 4}); m.forward({wrong, ids}).get(); }
CASE(sizeFails) { LOAD; auto wrong = ones({4, 2}); m.forward({wrong, ids}).get(); }
CASE(sizeTestedWarned) { LOAD; auto wrong = ones({4, 2}); if (!m.forward({wrong, ids}).ok()) return; }
CASE(setSizeFails) { LOAD; MUST(m.set_input(row, 0)); }
CASE(atTheBound) { LOAD; auto most = ones({16, 4}); m.execute("grow", *most).get(); }
CASE(pastTheBoundFails) { LOAD; auto more = ones({17, 4}); m.execute("grow", more).get(); }
CASE(sameRoomWarned) { LOAD; auto wide = ones({8, 8}); m.execute("grow", wide).get(); }
CASE(resized) { LOAD; auto t = ones({4, 2}); (void)resize_tensor_ptr(t, {2, 4}); m.forward({t, ids}).get(); }
CASE(blob) { LOAD; int64_t data[2]{}; auto t = from_blob(data, {2}, ScalarType::Long); m.forward({x, t}).get(); }
CASE(blobIsFloatFails) { LOAD; int64_t data[2]{}; auto t = from_blob(data, {2}); m.forward({x, t}).get(); }
CASE(blobMisreadWarned) { LOAD; double data[8]{}; auto t = from_blob(data, {2, 4}); m.forward({t, ids}).get(); }
CASE(fromVector) { LOAD; auto t = make_tensor_ptr(std::vector<int64_t>{1, 2}); m.forward({x, t}).get(); }
CASE(fromLongerVectorFails) { LOAD; auto t = make_tensor_ptr(std::vector<int64_t>{1, 2, 3}); m.forward({x, t}).get(); }
CASE(fromSizesAndVector) { LOAD; auto t = make_tensor_ptr({2, 4}, std::vector<float>(8)); m.forward({t, ids}).get(); }
CASE(fromTooFewFails) { make_tensor_ptr({2, 4}, std::vector<float>(6)); }
CASE(chained) { LOAD; auto first = m.forward({x, ids}); m.execute("grow", first->at(0)).get(); }
CASE(chainedFails) { LOAD; auto first = m.forward({x, ids}); m.execute("grow", first->at(1)).get(); }

// Results.
CASE(indexFails) { LOAD; m.forward({x, ids})->at(2); }
CASE(indexAfterTestFails) { LOAD; auto result = m.execute("grow", x); if (!result.ok()) return; result.get().at(1); }
CASE(indexGuarded) { LOAD; auto all = std::move(*m.execute("grow", x)); if (all.size() > 1) all[1].toTensor(); }
CASE(walked) { LOAD; auto all = m.execute("eos_ids"); for (const EValue &id : *all) id.toInt(); }
CASE(listIsFlatFails) { LOAD; m.get("eos_ids")->toIntList(); }
CASE(nothingToGetFails) { LOAD; m.get("reset").get(); }
CASE(outputFails) { LOAD; m.execute("eos_ids").get(); m.get_output("eos_ids", 2).get(); }
CASE(output) { LOAD; m.execute("eos_ids").get(); m.get_output("eos_ids", 1)->toInt(); }
CASE(conversions) { LOAD; m.get("gain")->toDouble(); m.get("language")->toString(); m.get("sample_rate")->to<int64_t>(); }
CASE(realForIntegerResultFails) { LOAD; m.get("sample_rate")->toDouble(); }
CASE(templateFails) { LOAD; m.get("gain")->to<bool>(); }
CASE(tensorResultFails) { LOAD; m.get("grow", x)->toInt(); }
CASE(kindTested) { LOAD; auto gain = m.get("gain"); double value = gain->isInt() ? gain->toInt() : gain->toDouble(); }
CASE(read) { LOAD; m.forward({x, ids})->at(1).toTensor().const_data_ptr<int64_t>(); }
CASE(misreadWarned) { LOAD; m.forward({x, ids})->at(1).toTensor().const_data_ptr<float>(); }
