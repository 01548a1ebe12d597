// The state of a Reducer or a Future is followed through names and helpers.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

#include <torch/csrc/distributed/c10d/reducer.hpp>

using Future = c10::ivalue::Future;
using Result = c10::intrusive_ptr<Future>;
using Base = c10d::CppCommHookInterface<c10::intrusive_ptr<c10d::ProcessGroup>>;

static void install(c10d::Reducer &reducer) {
  reducer.register_builtin_comm_hook(c10d::BuiltinCommHookType::ALLREDUCE);
}
static void one(c10d::Reducer &reducer) { install(reducer); }
static void two(c10d::Reducer &reducer) { one(reducer); }
static void three(c10d::Reducer &reducer) { two(reducer); }

void deep_and_renamed(c10d::Reducer &reducer) {
  std::pair<int, c10d::Reducer *> held{0, &reducer};
  install(reducer);
  reducer.prepare_for_forward();
  three(*held.second);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a Reducer takes a comm hook only once, so this throws [
  // CHECK: note: it is given one here
}

void remembered(c10d::Reducer &reducer, bool compress) {
  bool done = false;
  if (compress) {
    install(reducer);
    done = true;
  }
  if (!done)
    install(reducer);
}

static void ensure(c10d::Reducer &reducer) {
  static std::once_flag once;
  std::call_once(once, [&] { install(reducer); });
}
void ensured_twice(c10d::Reducer &reducer) {
  ensure(reducer);
  ensure(reducer);
}

void one_for_each_device(c10d::Reducer &reducer, torch::Tensor x) {
  if (x.is_cuda())
    install(reducer);
  if (x.is_cpu())
    install(reducer);
}

void recovers(c10d::Reducer &reducer, bool &had_one) {
  install(reducer);
  try {
    three(reducer);
  } catch (const c10::Error &) {
    had_one = true;
  }
}

void first_epoch(c10d::Reducer &reducer, torch::Tensor loss, int epochs) {
  for (int epoch = 0; epoch < epochs; ++epoch) {
    if (epoch == 0)
      install(reducer);
    loss.backward();
  }
}

void each_epoch(c10d::Reducer &reducer) {
  for (int epoch = 0; epoch < 3; ++epoch)
    install(reducer);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}the second turn of this loop throws
}

// Where a tensor is proves nothing, though GPU paths suppose it.
void on_a_cpu_tensor(c10d::Reducer &reducer) {
  install(reducer);
  if (torch::ones(1).is_cuda())
    install(reducer);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: a Reducer takes a comm hook only once
}

#define HOOK(Name)                                                             \
  struct Name : Base {                                                         \
    using Base::Base;                                                          \
    Result runHook(c10d::GradBucket &bucket) override;                         \
    std::vector<Result> pending;                                               \
  };                                                                           \
  Result Name::runHook(c10d::GradBucket &bucket)

static void finish_last(const Result &future, c10d::GradBucket &bucket) {
  if (bucket.isLast())
    future->markCompleted(bucket.getBuffer());
}
HOOK(HelperMissesAPath) {
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this Future is not completed on every path
  finish_last(future, bucket);
  return future;
}

HOOK(CompletedEitherWay) {
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  bool last = bucket.isLast();
  if (last)
    future->markCompleted(bucket.getBuffer());
  if (!last)
    future->markCompleted(bucket.getBuffer());
  return future;
}

HOOK(Queued) {
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  pending.push_back(future);
  return future;
}

HOOK(CompletedByCallback) {
  std::vector<at::Tensor> tensors{bucket.getBuffer() / state_->getSize()};
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  state_->allreduce(tensors)->getFuture()->addCallback(
      [future](Future &done) { future->markCompleted(done.value()); });
  return future;
}

// Only the Future that the Reducer gets must hold a tensor.
HOOK(ChainsOnASignal) {
  auto signal = c10::make_intrusive<Future>(c10::BoolType::get());
  signal->markCompleted(true);
  at::Tensor buffer = bucket.getBuffer();
  return signal->then([buffer](Future &) { return c10::IValue(buffer); }, c10::TensorType::get());
}

static auto reduce(c10d::ProcessGroup &group, c10d::GradBucket &bucket, c10d::ReduceOp op) {
  std::vector<at::Tensor> tensors{bucket.getBuffer()};
  c10d::AllreduceOptions options;
  options.reduceOp = op;
  return group.allreduce(tensors, options)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums
}
HOOK(SumsInAHelper) { return reduce(*state_, bucket, c10d::ReduceOp::SUM); }

HOOK(SetsOnlyATimeout) {
  std::vector<at::Tensor> tensors{bucket.getBuffer()};
  c10d::AllreduceOptions options;
  options.timeout = std::chrono::seconds(1);
  return state_->allreduce(tensors, options)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums
}

HOOK(SumsInBraces) {
  std::vector<at::Tensor> tensors{bucket.getBuffer()}, largest{tensors[0].max()};
  state_->allreduce(largest, {c10d::ReduceOp::MAX})->wait();
  return state_->allreduce(tensors, {c10d::ReduceOp::SUM})->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums
}

struct Placeholder : Base {
  using Base::Base;
  Result runHook(c10d::GradBucket &) override { return {}; }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: runHook returns a null Future
};
Result reduce(c10d::GradBucket &bucket);
struct Overriding : Placeholder {
  using Placeholder::Placeholder;
  Result runHook(c10d::GradBucket &bucket) override { return reduce(bucket); }
};
