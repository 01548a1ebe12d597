#include "lib/formats/pt2/WrapperOutputs.h"
#include "lib/formats/pt2/Formula.h"
#include "lib/formats/torchscript/ScriptText.h"

using namespace llvm;

namespace torch_tidy {

void OutputFinder::define(StringRef Name, Port Tensor) {
  if (Tensors.size() == MaxPorts && !Tensors.contains(Name))
    return;
  // A second definition is in another scope, and scopes are not followed.
  if (auto [Known, IsNew] = Tensors.try_emplace(Name, std::move(Tensor));
      !IsNew)
    Known->second = Port{Saved::Tensor};
}

Port OutputFinder::shaped(ScalarType Dtype, StringRef Rank, StringRef Array) {
  Port Tensor{Saved::Tensor, Dtype};
  size_t Count = 0;
  if (Rank.getAsInteger(10, Count) || Count > MaxRank)
    return Tensor;
  Tensor.Sizes.emplace(Count);
  if (std::vector<StringRef> Items = splitItems(Arrays.lookup(Array));
      Items.size() == Count)
    transform(Items, Tensor.Sizes->begin(), extentOf);
  return Tensor;
}

Port OutputFinder::valueOf(StringRef Expression) {
  LineMatch Is(Expression);
  if (Is("wrap_with_raii_handle_if_needed(reinterpret_tensor_wrapper(%, %, "
         "%,") ||
      Is("reinterpret_tensor_wrapper(%, %, %,"))
    return shaped(Tensors.lookup(Is[0]).Dtype, Is[1], Is[2]);
  auto Known = Tensors.find(
      Is("std::move(%);") || Is("%.release();") ? Is[0] : StringRef());
  return Known == Tensors.end() ? Port{Saved::Tensor} : Known->second;
}

void OutputFinder::read(LineMatch &Line) {
  constexpr size_t LongestArray = 4096;
  if (Line("const int64_t %[] = {%};") ||
      Line("static constexpr int64_t %[] = {%};")) {
    Arrays[Line[0]] = Line[1].size() > LongestArray ? "" : Line[1];
  } else if (Line("AOTI_TORCH_ERROR_CODE_CHECK(aoti_torch_empty_strided(%, %, "
                  "%, cached_torch_dtype_%, %&%_handle)")) {
    define(Line[5], shaped(dtypeInPython(Line[3]), Line[0], Line[1]));
  } else if (Line("auto buf% = ")) {
    define(("buf" + Line[0]).str(), valueOf(Line.Line.split(" = ").second));
  } else if (Line("output_handles[%] = ") && Line.number(0) &&
             size_t(*Line.number(0)) < Outputs.size()) {
    Port &Output = Outputs[*Line.number(0)];
    Port Found = ++Assignments[Line[0]] > 1
                     ? Port{Saved::Tensor}
                     : valueOf(Line.Line.split(" = ").second);
    Output.Dtype = Found.Dtype;
    Output.Sizes = std::move(Found.Sizes);
  }
}

} // namespace torch_tidy
