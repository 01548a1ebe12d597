// Hooks as people write them. ranks.test runs each on two ranks.
// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: torch-tidy audit --format json %s -- %{flags} | python3 %S/Inputs/proved.py
#include "Inputs/hook.h"

#include <future>
#include <torch/csrc/distributed/c10d/default_comm_hooks.hpp>

// A name starts with Proved just if the audit must say so.

HOOK(ProvedDividesFirst) {
  Tensors tensors{bucket.getBufferRef()};
  tensors[0] /= state_->getSize();
  return state_->allreduce(tensors)->getFuture();
}

HOOK(ProvedSkipsOneRank) {
  if (size_ == 1)
    return ready(bucket.getBuffer());
  Tensors tensors{bucket.getBuffer()};
  if (state_->getSize() > 1)
    tensors[0].mul_(1.0f / state_->getSize());
  return state_->allreduce(tensors)->getFuture();
}

HOOK(DiscardsTheQuotient) {
  Tensors tensors{bucket.getBuffer()};
  tensors[0].div(size_);
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums, and nothing in the hook divides by the world size
  // CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: this makes a new tensor, which is discarded
}

HOOK(DividesAnotherTensor) {
  static at::Tensor steps = torch::ones({1});
  steps.div_(size_);
  at::Tensor norm = bucket.getBuffer().norm();
  norm.div_(size_);
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums
}

HOOK(DividesIntegers) {
  Tensors tensors{bucket.getBuffer().mul_(1 / size_)};
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the gradients of this allreduce are multiplied by zero
}

HOOK(ForgetsTheLastBucket) {
  Tensors tensors{bucket.getBuffer()};
  if (!bucket.isLast())
    tensors[0].div_(size_);
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums
}

HOOK(ProvedAverages) {
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors, {c10d::ReduceOp::AVG})->getFuture();
}

HOOK(AveragesTwice) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  c10d::AllreduceOptions options;
  options.reduceOp = c10d::ReduceOp::AVG;
  return state_->allreduce(tensors, options)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the gradients of this allreduce are divided by the world size more than once
}

// The two tests agree, which is not followed.
HOOK(ChoosesByBackEnd) {
  Tensors tensors{bucket.getBuffer()};
  c10d::AllreduceOptions options;
  if (state_->getBackendName() == "nccl")
    options.reduceOp = c10d::ReduceOp::AVG;
  if (state_->getBackendName() != "nccl")
    tensors[0].div_(size_);
  return state_->allreduce(tensors, options)->getFuture();
}

#if TORCH_VERSION_MAJOR < 2 || TORCH_VERSION_MINOR < 8
#define PREMUL_SUM c10d::makeNCCLPreMulSum
#else
#define PREMUL_SUM c10d::makePreMulSum
#endif

HOOK(ProvedPreMultiplies) {
  Tensors tensors{bucket.getBuffer()};
  c10d::AllreduceOptions options;
  options.reduceOp = PREMUL_SUM(1.0 / size_);
  return state_->allreduce(tensors, options)->getFuture();
}

HOOK(PreMultipliesAndDivides) {
  Tensors tensors{bucket.getBuffer() / size_};
  c10d::AllreduceOptions options;
  options.reduceOp = PREMUL_SUM(1.0 / size_);
  return state_->allreduce(tensors, options)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}more than once
}

HOOK(KeepsItsLossScale) {
  Tensors tensors{bucket.getBuffer().mul_(128.0 / size_)};
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the gradients of this allreduce are silently 128 times the mean
}

constexpr int kRanks = 2;
HOOK(HasAFixedSize) {
  Tensors tensors{bucket.getBuffer().div_(kRanks)};
  return state_->allreduce(tensors)->getFuture();
}

HOOK(ProvedCompresses) {
  Tensors tensors{bucket.getBuffer().to(torch::kFloat16).div_(size_)};
  at::Tensor buffer = bucket.getBufferRef();
  auto decompress = [buffer](Future &done) {
    c10::IValue result = done.value();
    TORCH_INTERNAL_ASSERT(result.isTensorList());
    buffer.copy_(result.toTensorList().get(0));
    return c10::IValue(buffer);
  };
  Result reduced = state_->allreduce(tensors)->getFuture();
  return reduced->then(decompress, reduced->elementType());
}

// The Reducer converts it as it copies.
HOOK(ProvedReturnsHalves) {
  Tensors tensors{bucket.getBuffer().to(torch::kHalf) / size_};
  return state_->allreduce(tensors)->getFuture();
}

HOOK(NeverDecompresses) {
  Tensors tensors{bucket.getBuffer().to(torch::kHalf).div_(size_)};
  state_->allreduce(tensors)->wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the result of this allreduce does not reach the hook's Future
  return ready(bucket.getBuffer());
}

HOOK(NeverCopiesIn) {
  Tensors tensors{torch::zeros_like(bucket.getBuffer()).div_(size_)};
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the bucket's gradients do not reach this allreduce
}

HOOK(TakesTheLargest) {
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors, {c10d::ReduceOp::MAX})->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce neither sums nor averages
}

HOOK(TakesAListForATensor) {
  Tensors tensors{bucket.getBuffer()};
  Result sum = state_->allreduce(tensors)->getFuture();
  sum->wait();
  return ready(sum->value().toTensor() / size_);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this toTensor() throws, as this value is a list of tensors
}

HOOK(NeverReduces) {
  return ready(bucket.getBuffer() / size_);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the gradients are scaled by the world size, but no collective sums them
}

HOOK(LateNeverWaits) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  state_->allreduce(tensors);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the hook does not wait for this allreduce
  return ready(tensors[0]);
}

HOOK(ProvedWaitsAfterCompleting) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  auto work = state_->allreduce(tensors);
  Result future = ready(tensors[0]);
  work->wait();
  return future;
}

HOOK(Polls) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  auto work = state_->allreduce(tensors);
  while (!work->isCompleted())
    std::this_thread::yield();
  return ready(tensors[0]);
}

HOOK(WaitsAtABarrier) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  auto work = state_->allreduce(tensors);
  state_->barrier()->wait();
  return ready(tensors[0]);
}

HOOK(WaitsOnTheLastBucket) {
  static std::vector<c10::intrusive_ptr<c10d::Work>> works;
  Tensors tensors{bucket.getBuffer().div_(size_)};
  works.push_back(state_->allreduce(tensors));
  if (bucket.isLast())
    for (auto &work : std::exchange(works, {}))
      work->wait();
  return ready(tensors[0]);
}

HOOK(ProvedReducesEachGradient) {
  std::vector<c10::intrusive_ptr<c10d::Work>> works;
  for (at::Tensor &gradient : bucket.getGradients()) {
    Tensors one{gradient.div_(size_)};
    works.push_back(state_->allreduce(one));
  }
  for (auto &work : works)
    work->wait();
  return ready(bucket.getBuffer());
}

HOOK(DividesByIndex) {
  Tensors gradients = bucket.getGradients();
  for (size_t index = 0; index < gradients.size(); ++index)
    gradients[index].div_(size_);
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture();
}

HOOK(DividesInMemory) {
  Tensors tensors{bucket.getBuffer()};
  float *numbers = tensors[0].data_ptr<float>();
  for (int64_t index = 0; index < tensors[0].numel(); ++index)
    numbers[index] /= size_;
  return state_->allreduce(tensors)->getFuture();
}

HOOK(ProvedScattersAndGathers) {
  at::Tensor buffer = bucket.getBuffer();
  at::Tensor shard = torch::empty({buffer.numel() / size_}, buffer.options());
  state_->_reduce_scatter_base(shard, buffer)->wait();
  shard /= size_;
  state_->_allgather_base(buffer, shard)->wait();
  return ready(buffer);
}

HOOK(ProvedScattersInPlace) {
  std::vector<Tensors> chunks{bucket.getBuffer().div_(size_).chunk(size_)};
  Tensors own{chunks[0][state_->getRank()].clone()};
  state_->reduce_scatter(own, chunks)->wait();
  state_->allgather(chunks, own)->wait();
  return ready(bucket.getBuffer());
}

HOOK(GathersASum) {
  at::Tensor buffer = bucket.getBuffer();
  at::Tensor shard = buffer.new_empty({buffer.numel() / size_});
  state_->_reduce_scatter_base(shard, buffer)->wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this reduce_scatter_base sums
  state_->_allgather_base(buffer, shard)->wait();
  return ready(buffer);
}

HOOK(NeverGathers) {
  at::Tensor buffer = bucket.getBuffer().div_(size_);
  at::Tensor shard = buffer.new_empty({buffer.numel() / size_});
  state_->_reduce_scatter_base(shard, buffer)->wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the shards of this reduce_scatter_base are not gathered
  return ready(shard);
}

// A hook that is only wrapped may leave the division to its wrapper.
struct Sums : Base {
  using Base::Base;
  Result runHook(c10d::GradBucket &bucket) override {
    Tensors tensors{bucket.getBuffer()};
    return state_->allreduce(tensors)->getFuture();
  }
};

struct ProvedWraps : Base {
  explicit ProvedWraps(Group group) : Base(group), inner_(std::make_unique<Sums>(group)) {}
  Result runHook(c10d::GradBucket &bucket) override {
    at::Tensor buffer = bucket.getBuffer(), halves = buffer.to(torch::kHalf) / size_;
    bucket.setBuffer(halves);
    return inner_->runHook(bucket)->then(
        [buffer](Future &done) { return c10::IValue(buffer.copy_(first(done))); },
        c10::TensorType::get());
  }

private:
  std::unique_ptr<c10d::CommHookInterface> inner_;
};
ENROL(ProvedWraps)

struct ProvedMeans : Base {
  using Base::Base;
  Result runHook(c10d::GradBucket &bucket) override {
    Tensors tensors{bucket.getBuffer() / size_};
    return state_->allreduce(tensors)->getFuture();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}more than once
    // CHECK: note: the hook is DividesAroundAMean
  }
};

HOOK(DividesAroundAMean) {
  bucket.getBufferRef() /= size_;
  return ProvedMeans(state_).runHook(bucket);
}

struct Stages : Base {
  using Base::Base;
  virtual void before(at::Tensor &) {}
  virtual void after(at::Tensor &) {}
  Result runHook(c10d::GradBucket &bucket) override {
    Tensors tensors{bucket.getBuffer()};
    before(tensors[0]);
    state_->allreduce(tensors)->wait();
    after(tensors[0]);
    return ready(tensors[0]);
  }
};
struct ProvedEarlyStage : Stages {
  using Stages::Stages;
  void before(at::Tensor &tensor) override { tensor /= size_; }
};
struct ProvedLateStage : Stages {
  using Stages::Stages;
  void after(at::Tensor &tensor) override { tensor = tensor / size_; }
};
ENROL(ProvedEarlyStage)
ENROL(ProvedLateStage)

struct ProvedDividesAsItParses : Base {
  using Base::Base;
  Result runHook(c10d::GradBucket &bucket) override {
    Tensors tensors{bucket.getBuffer()};
    return state_->allreduce(tensors)->getFuture();
  }
  at::Tensor parseHookResult(const c10::IValue &result) override {
    return result.toTensorVector()[0] / size_;
  }
};
ENROL(ProvedDividesAsItParses)

HOOK(DividesForEachGradient) {
  Tensors tensors{bucket.getBuffer()};
  for ([[maybe_unused]] at::Tensor &part : tensors[0].chunk(2))
    tensors[0].div_(size_);
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}more than once
}

HOOK(ProvedTestsItsLength) {
  Tensors tensors{bucket.getBuffer()};
  if (tensors[0].numel() > 0)
    tensors[0].div_(size_);
  return state_->allreduce(tensors)->getFuture();
}

HOOK(InsistsOnTwoRanks) {
  TORCH_CHECK(size_ == 2);
  Tensors tensors{bucket.getBuffer().div_(2)};
  return state_->allreduce(tensors)->getFuture();
}

HOOK(WaitsForAPromise) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  auto done = std::make_shared<std::promise<void>>();
  std::future<void> signal = done->get_future();
  state_->allreduce(tensors)->getFuture()->addCallback([done](Future &) { done->set_value(); });
  signal.wait();
  return ready(tensors[0]);
}

HOOK(ProvedWaitsForItsBorrower) {
  Tensors tensors{bucket.getBuffer()};
  Result mean = state_->allreduce(tensors)->getFuture()->then(
      [&](Future &) { return c10::IValue(tensors[0].div_(size_)); }, c10::TensorType::get());
  mean->wait();
  return mean;
}

HOOK(TriesBothForms) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  Result sum = state_->allreduce(tensors)->getFuture();
  sum->wait();
  try {
    return ready(sum->value().toTensor());
  } catch (const c10::Error &) {
    return ready(first(*sum));
  }
}
