// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

#include <torch/csrc/distributed/c10d/reducer.hpp>

using Future = c10::ivalue::Future;
using Result = c10::intrusive_ptr<Future>;
using Base = c10d::CppCommHookInterface<c10::intrusive_ptr<c10d::ProcessGroup>>;
constexpr auto Builtin = c10d::BuiltinCommHookType::ALLREDUCE;

#define HOOK(Name)                                                             \
  struct Name : Base {                                                         \
    using Base::Base;                                                          \
    Result runHook(c10d::GradBucket &bucket) override;                         \
  };                                                                           \
  Result Name::runHook(c10d::GradBucket &bucket)

HOOK(HalvesOnly) {
  std::vector<at::Tensor> tensors{bucket.getBuffer() / 2};
  c10d::AllreduceOptions options;
  options.reduceOp = c10d::ReduceOp::SUM;
  return state_->allreduce(tensors, options)->getFuture();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this allreduce sums, and the hook divides by a constant
}

HOOK(Averages) {
  std::vector<at::Tensor> tensors{bucket.getBuffer()};
  c10d::AllreduceOptions options;
  options.reduceOp = c10d::ReduceOp::AVG;
  return state_->allreduce(tensors, options)->getFuture();
}

HOOK(RunByHand) {
  std::vector<at::Tensor> tensors{bucket.getBuffer()};
  return state_->allreduce(tensors)->getFuture();
}
void run_by_hand(RunByHand &hook, c10d::GradBucket &bucket, int size) {
  bucket.getBufferRef().div_(size);
  hook.runHook(bucket);
}

HOOK(DividesAfterwards) {
  std::vector<at::Tensor> tensors{bucket.getBuffer()};
  int size = state_->getSize();
  return state_->allreduce(tensors)->getFuture()->then(
      [size](Future &done) { return c10::IValue(done.value().toTensorVector()[0].div(size)); },
      c10::TensorType::get());
}

HOOK(ChainsANumber) {
  std::vector<at::Tensor> tensors{bucket.getBuffer() / state_->getSize()};
  auto reduced = state_->allreduce(tensors)->getFuture();
  return reduced->then([](Future &) { return c10::IValue(1); }, c10::IntType::get());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a comm hook's Future must hold a Tensor
}

HOOK(NullOnOnePath) {
  Result future;
  if (bucket.isLast())
    return future;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: runHook returns a null Future
  future = c10::make_intrusive<Future>(c10::TensorType::get());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this Future is never completed
  return future;
}

Result reduce_elsewhere(c10d::GradBucket &);
HOOK(SometimesSet) {
  Result future;
  if (bucket.isLast())
    future = reduce_elsewhere(bucket);
  return future;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: runHook returns a null Future on some path
}
HOOK(SometimesChosen) {
  return bucket.isLast() ? reduce_elsewhere(bucket) : Result();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: runHook returns a null Future on some path
}
HOOK(SetIfStillNull) {
  Result future;
  if (bucket.isLast())
    future = reduce_elsewhere(bucket);
  if (!future)
    future = reduce_elsewhere(bucket);
  return future;
}
HOOK(CheckedForNull) {
  Result future;
  if (bucket.isLast())
    future = reduce_elsewhere(bucket);
  TORCH_CHECK(future);
  return future;
}

HOOK(SometimesCompleted) {
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this Future is not completed on every path
  if (bucket.isLast())
    future->markCompleted(bucket.getBuffer());
  return future;
}

void finish_later(Result future);
HOOK(CompletedElsewhere) {
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  finish_later(future);
  return future;
}

struct ParsesItself : c10d::CommHookInterface {
  Result runHook(c10d::GradBucket &) override {
    auto future = c10::make_intrusive<Future>(c10::IntType::get());
    future->markCompleted(1);
    return future;
  }
  at::Tensor parseHookResult(const c10::IValue &) override;
};

static Result ready(const at::Tensor &tensor) {
  auto future = c10::make_intrusive<Future>(c10::TensorType::get());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this Future is built without its devices on a GPU path
  future->markCompleted(tensor);
  return future;
}
HOOK(NoDevices) { return ready(bucket.getBuffer()); }
HOOK(WithDevices) {
  std::vector<c10::Device> devices{bucket.getBuffer().device()};
  auto future = c10::make_intrusive<Future>(c10::TensorType::get(), devices);
  future->markCompleted(bucket.getBuffer());
  return future;
}

void on_a_gpu(c10d::Reducer &one, c10d::Reducer &two, torch::Tensor x,
              c10::intrusive_ptr<c10d::ProcessGroup> group) {
  x.cuda();
  one.register_comm_hook(std::make_unique<NoDevices>(group));
  two.register_comm_hook(std::make_unique<WithDevices>(group));
}

static void install(c10d::Reducer &reducer) { reducer.register_builtin_comm_hook(Builtin); }

void through_a_helper(c10d::Reducer &reducer) {
  install(reducer);
  install(reducer);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a Reducer takes a comm hook only once, so this throws
}

void in_a_loop(c10d::Reducer &reducer, int epochs) {
  for (int epoch = 0; epoch < epochs; ++epoch)
    reducer.register_builtin_comm_hook(Builtin);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}the second turn of this loop throws
}

void unrelated_conditions(c10d::Reducer &reducer, bool a, bool b) {
  if (a)
    install(reducer);
  if (b)
    install(reducer);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}if both conditions hold
}

void late(c10d::Reducer &reducer, torch::Tensor loss) {
  loss.backward();
  reducer.register_builtin_comm_hook(Builtin);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this comm hook is registered after backward
}

struct Replica {
  std::shared_ptr<c10d::Reducer> reducer;
};
void correct(c10d::Reducer &first, c10d::Reducer &second, Replica &a, Replica &b, int mode) {
  if (mode == 1)
    install(first);
  if (mode == 2)
    install(first);
  for (int epoch = 0; epoch < 3; ++epoch)
    if (epoch == 0)
      install(second);
  install(*a.reducer);
  install(*b.reducer);
}

struct Elastic {
  void rebuild();
  void restart() {
    install(*reducer);
    rebuild();
    install(*reducer);
  }
  void without_rebuilding() {
    install(*reducer);
    install(*reducer);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a Reducer takes a comm hook only once
  }
  std::unique_ptr<c10d::Reducer> reducer;
};
