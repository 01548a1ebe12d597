// Hooks that two ranks of one group cannot confirm.
// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: torch-tidy audit --format markdown %s -- %{flags} | FileCheck %s --check-prefix AUDIT
#include "Inputs/hook.h"

#include <torch/csrc/distributed/c10d/default_comm_hooks.hpp>

// AUDIT: ## Comm hooks

// AUDIT: DividesMeanwhile: broken.** torch-comm-hook-contract finds a fault here. ({{.*}}unrun.cpp:[[@LINE+3]])
HOOK(DividesMeanwhile) {
  Tensors tensors{bucket.getBuffer()};
  auto work = state_->allreduce(tensors);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the hook does not wait for this allreduce
  tensors[0].div_(size_);
  return work->getFuture();
}

// AUDIT: ReturnsTheParent: unknown.** {{.*}} as a callback may not have finished with it.
HOOK(ReturnsTheParent) {
  Tensors tensors{bucket.getBuffer()};
  Result sum = state_->allreduce(tensors)->getFuture();
  sum->addCallback([size = size_](Future &done) { first(done).div_(size); });
  return sum;
}

// AUDIT: TrustsTheOrder: unknown.** {{.*}} as this collective may not have finished.
HOOK(TrustsTheOrder) {
  at::Tensor buffer = bucket.getBuffer().div_(size_);
  at::Tensor shard = buffer.new_empty({buffer.numel() / size_});
  state_->_reduce_scatter_base(shard, buffer);
  state_->_allgather_base(buffer, shard)->wait();
  return ready(buffer);
}

void scale_elsewhere(const at::Tensor &);
void count_elsewhere(int64_t);

// AUDIT: HandsItOn: unknown.** {{.*}} as it is given to 'scale\_elsewhere'. ({{.*}}unrun.cpp:[[@LINE+3]])
HOOK(HandsItOn) {
  Tensors tensors{bucket.getBuffer()};
  scale_elsewhere(tensors[0].view(-1));
  return state_->allreduce(tensors)->getFuture();
}

// AUDIT: HandsOnACopy: broken.
HOOK(HandsOnACopy) {
  Tensors tensors{bucket.getBuffer()};
  scale_elsewhere(tensors[0].clone());
  count_elsewhere(tensors[0].numel());
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums
}

// AUDIT: DoesNothing: unknown.** {{.*}} as it may return this rank's own gradients.
HOOK(DoesNothing) { return ready(bucket.getBuffer()); }

// AUDIT: TwoLevels: unknown.** {{.*}} as it uses several process groups.
struct TwoLevels : Base {
  TwoLevels(Group all, Group within, Group between) : Base(all), within_(within), between_(between) {}
  Result runHook(c10d::GradBucket &bucket) override {
    Tensors tensors{bucket.getBuffer().div_(size_)};
    within_->allreduce(tensors)->wait();
    return between_->allreduce(tensors)->getFuture();
  }
  Group within_, between_;
};

// AUDIT: BorrowsALocal: broken.
HOOK(BorrowsALocal) {
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture()->then(
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this callback captures 'tensors' by reference, and may run after
      [&](Future &) { return c10::IValue(tensors[0].div_(size_)); }, c10::TensorType::get());
}

// AUDIT: BorrowsTheBucket: unknown.** {{.*}} may outlive what it captures by reference.
HOOK(BorrowsTheBucket) {
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture()->then(
      [&](Future &) { return c10::IValue(bucket.getBuffer().div_(size_)); }, c10::TensorType::get());
}

// AUDIT: SharesAMember: unknown.** {{.*}} as the next bucket may have set this by then.
struct SharesAMember : Base {
  using Base::Base;
  Result runHook(c10d::GradBucket &bucket) override {
    buffer_ = bucket.getBuffer();
    Tensors tensors{buffer_};
    return state_->allreduce(tensors)->getFuture()->then(
        [this](Future &) { return c10::IValue(buffer_.div_(size_)); }, c10::TensorType::get());
  }
  at::Tensor buffer_;
};

// AUDIT: SkipsAGradient: unknown.
HOOK(SkipsAGradient) {
  for (at::Tensor &gradient : bucket.getGradients()) {
    gradient.div_(size_);
    break;
  }
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture();
}

// AUDIT: AddsGradientsUp: unknown.** {{.*}} as this adds its tensors to each other.
HOOK(AddsGradientsUp) {
  bucket.getBuffer().div_(size_);
  Tensors gradients = bucket.getGradients();
  state_->allreduce(gradients)->wait();
  return ready(bucket.getBuffer());
}

// AUDIT: OnlySynchronises: unknown.** {{.*}} as this collective may not have finished.
HOOK(OnlySynchronises) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  state_->allreduce(tensors)->synchronize();
  return ready(tensors[0]);
}

// AUDIT: CompletesTwice: unknown.** {{.*}} as this Future may be complete already.
HOOK(CompletesTwice) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  state_->allreduce(tensors)->wait();
  Result future = ready(tensors[0]);
  future->markCompleted(tensors[0]);
  return future;
}

// AUDIT: WaitsForItself: unknown.** {{.*}} as this Future is not known to complete.
HOOK(WaitsForItself) {
  Tensors tensors{bucket.getBuffer().div_(size_)};
  state_->allreduce(tensors)->wait();
  Result future = pending();
  future->wait();
  future->markCompleted(tensors[0]);
  return future;
}

// AUDIT: HasFourRanks: broken.
HOOK(HasFourRanks) {
  Tensors tensors{bucket.getBuffer().div_(4)};
  return state_->allreduce(tensors)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} so gradients are the mean only with 4 ranks
}

// AUDIT: WrapsABuiltin: proved.
struct WrapsABuiltin : Base {
  explicit WrapsABuiltin(Group group)
      : Base(group), inner_(std::make_unique<c10d::FP16CompressCommHook>(group)) {}
  Result runHook(c10d::GradBucket &bucket) override { return inner_->runHook(bucket); }
  std::unique_ptr<c10d::CommHookInterface> inner_;
};

// AUDIT: DividesForABuiltin: broken.
HOOK(DividesForABuiltin) {
  bucket.getBufferRef() /= size_;
  return c10d::AllReduceCommHook(state_).runHook(bucket);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the gradients of this hook's allreduce are divided by the world size more than once
}

// AUDIT: c10d::AllReduceCommHook: proved.
Result c10d::AllReduceCommHook::runHook(GradBucket &bucket) {
  Tensors tensors{bucket.getBuffer() / state_->getSize()};
  return state_->allreduce(tensors)->getFuture();
}
// AUDIT: CommHook: unknown.** {{.*}} as it gives the mean only with the code that runs it.
Result c10d::_AllReduceBySumCommHook::runHook(GradBucket &bucket) {
  Tensors tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture();
}

void attach(c10d::Reducer &one, c10d::Reducer &two, std::unique_ptr<c10d::CommHookInterface> hook) {
  // AUDIT: :[[@LINE+1]]: register\_builtin\_comm\_hook: proved.
  one.register_builtin_comm_hook(c10d::BuiltinCommHookType::ALLREDUCE);
  // AUDIT: :[[@LINE+1]]: register\_comm\_hook: unknown.** Its runHook is not in sight.
  two.register_comm_hook(std::move(hook));
}
