// The loader and its runner, each case run in libtorch. See upstream/Inputs/agree.py.
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#include <torch/csrc/inductor/aoti_runner/model_container_runner_cpu.h>
#include <torch/types.h>

#include "case.h"

using Loader = torch::inductor::AOTIModelPackageLoader;
using Tensors = std::vector<at::Tensor>;
using Constants = std::unordered_map<std::string, at::Tensor>;

static Tensors batchOf(int64_t size) { return {torch::ones({size, 8}), torch::ones({2}), torch::ones({size}, torch::kLong)}; }

class Service {
  std::unique_ptr<Loader> loader_;

public:
  explicit Service(const std::string &name) : loader_(std::make_unique<Loader>("several.pt2", name)) {}
  Tensors run(const Tensors &inputs) { return loader_->run(inputs); }
};

// Files and names.
CASE(right) { Loader("tagger.pt2").run(batchOf(4)); }
CASE(named) { Service("tagger").run(batchOf(4)); }
CASE(misnamed) { Loader("several.pt2", "taggr"); }
CASE(unnamed) { Loader("several.pt2"); }
CASE(prefixUnproved) { Loader("several.pt2", "tag").run(batchOf(4)); }
CASE(fallsBack) { std::optional<Loader> loader; try { loader.emplace("several.pt2", "streaming"); } catch (const std::exception &) { loader.emplace("several.pt2", "tagger"); } loader->run(batchOf(4)); }
CASE(notCompiled) { Loader("exported.pt2"); }
CASE(packageForRunner) { torch::inductor::AOTIModelContainerRunnerCpu("tagger.pt2"); }

// Inputs and outputs.
CASE(tooFew) { Loader("tagger.pt2").run({torch::ones({4, 8})}); }
CASE(boxed) { Loader("tagger.pt2").boxed_run({torch::ones({4, 8})}); }
CASE(emptiedUnproved) { Loader loader("tagger.pt2"); Tensors inputs = batchOf(4); loader.boxed_run(std::move(inputs)); loader.run(inputs); }
CASE(largeWarned) { Loader("tagger.pt2").run(batchOf(17)); }
CASE(unusedWarned) { Tensors inputs = batchOf(4); inputs[1] = torch::ones({3}); Loader("tagger.pt2").run(inputs); }
CASE(transposed) { Tensors inputs = batchOf(4); inputs[0] = torch::ones({8, 4}).t(); Loader("tagger.pt2").run(inputs); }
CASE(madeContiguous) { Tensors inputs = batchOf(4); inputs[0] = torch::ones({8, 4}).t().contiguous(); Loader("tagger.pt2").run(inputs); }
CASE(pastTheOutputs) { Loader("tagger.pt2").run(batchOf(4)).at(2); }
CASE(sizeInsistedWarned) { auto outputs = Loader("tagger.pt2").run(batchOf(4)); TORCH_CHECK(outputs.size() == 3); }
CASE(read) { auto outputs = Loader("tagger.pt2").run(batchOf(4)); outputs[0].accessor<float, 2>(); outputs[1].data_ptr<int64_t>(); outputs[0].view({12}); }
CASE(misread) { Loader("tagger.pt2").run(batchOf(4))[1].data_ptr<int>(); }
CASE(outputFollowsBatch) { Loader("tagger.pt2").run(batchOf(5))[0].view({12}); }

// Inputs that are not as exported. With libtorch's tests off, each gives what the right one does.
constexpr auto ChannelsLast = at::MemoryFormat::ChannelsLast;
static at::Tensor counting(at::IntArrayRef sizes) { return torch::empty(sizes).copy_(torch::arange(c10::multiply_integers(sizes), torch::kFloat).view(sizes)); }
static Tensors exported() {
  return {counting({4, 8}), torch::ones({5}), torch::ones({2}), torch::ones({1, 8}, torch::kBool), counting({1, 8}),
          torch::ones({1}, torch::kInt), counting({1, 3, 2, 2}).contiguous(ChannelsLast)};
}
#define GIVE(index, tensor) unsetenv("AOTI_RUNTIME_CHECK_INPUTS"); Loader loader("lenient.pt2"); Tensors inputs = exported(); inputs[index] = tensor; \
  Tensors given = loader.run(inputs), wanted = loader.run(exported()); \
  for (size_t each = 0; each < 6; ++each) TORCH_CHECK(given.at(each).flatten().eq(wanted.at(each).flatten()).all().item<bool>())
CASE(stridesOfOperandWarnedWorks) { GIVE(0, torch::empty({8, 4}).t().copy_(counting({4, 8}))); }
CASE(dtypeOfOperand) { GIVE(0, counting({4, 8}).to(torch::kDouble)); }
CASE(onlySizesWarnedWorks) { GIVE(1, torch::ones({5}, torch::kLong)); }
CASE(passedOnWarnedWorks) { GIVE(2, torch::ones({2}, torch::kLong)); }
CASE(bytesForFlagsWarnedWorks) { GIVE(3, torch::ones({1, 8}, torch::kByte)); }
CASE(splitWarnedWorks) { GIVE(4, counting({1, 2, 4})); }
CASE(columnWarnedWorks) { GIVE(4, counting({8, 1})); }
CASE(oneWiderNumberWarnedWorks) { GIVE(5, torch::ones({1}, torch::kLong)); }
CASE(reordered) { GIVE(6, counting({1, 2, 2, 3})); }
CASE(notChannelsLast) { GIVE(6, counting({1, 3, 2, 2})); }
CASE(formatForOptionsUnprovedWorks) { GIVE(6, counting({1, 3, 2, 2}).to(ChannelsLast)); }
CASE(formatInOptionsUnprovedWorks) { GIVE(6, torch::empty({1, 3, 2, 2}, torch::dtype(torch::kFloat).memory_format(ChannelsLast)).copy_(counting({1, 3, 2, 2}))); }
CASE(formatOfLikeUnprovedWorks) { GIVE(6, torch::empty_like(counting({1, 3, 2, 2}), ChannelsLast).copy_(counting({1, 3, 2, 2}))); }

// Constants.
#define LOAD Loader loader("tagger.pt2"); at::Tensor weight = torch::ones({3, 8}), mean = torch::ones({1, 8})
CASE(loadedUnproved) { LOAD; Constants all{{"head.weight", weight}}; loader.load_constants(all, false, true); }
CASE(partUnproved) { LOAD; Constants some; some["mean"] = mean; loader.load_constants(some, false, false); }
CASE(listedUnproved) { LOAD; Constants all; for (auto &name : loader.get_constant_fqns()) all[name] = name == "mean" ? mean : weight; loader.load_constants(all, false, true); }
CASE(partOfFullUpdate) { LOAD; Constants some{{"mean", mean}}; loader.load_constants(some, false, true); }
CASE(compiledName) { LOAD; Constants all{{"head_weight", weight}}; loader.load_constants(all, false, false); }
CASE(updatedUnproved) { LOAD; Constants all{{"head_weight", weight}}; loader.get_runner()->update_constant_buffer(all, false, true); }
CASE(ignoredWarned) { LOAD; Constants all{{"head.weight", weight}}; loader.get_runner()->update_constant_buffer(all, false, false); }
CASE(ignoredInFullUpdate) { LOAD; Constants all{{"head.weight", weight}}; loader.get_runner()->update_constant_buffer(all, false, true); }
CASE(inactiveUnproved) { LOAD; loader.get_runner()->update_inactive_constant_buffer({{"head_weight", &weight}, {"mean", &mean}}); }
CASE(inactiveIsFull) { LOAD; loader.get_runner()->update_inactive_constant_buffer({{"mean", &mean}}); }
static void requireScores(Loader &loader) { TORCH_CHECK(loader.run(batchOf(4))[0].eq(4).all().item<bool>()); }
CASE(rightWeightsUnproved) { LOAD; Constants all{{"head.weight", weight}}; loader.load_constants(all, false, false); requireScores(loader); }
CASE(weightsMisread) { LOAD; Constants all{{"head.weight", weight.to(torch::kInt)}}; loader.load_constants(all, false, false); requireScores(loader); }
