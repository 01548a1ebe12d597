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
