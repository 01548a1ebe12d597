// How types travel. test/tensors holds each operator to libtorch.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <ATen/Dispatch.h>
#include <ATen/autocast_mode.h>
#include <torch/torch.h>

namespace nn = torch::nn;
using torch::Tensor;

struct Classifier : nn::Module {
  Tensor forward(Tensor x) { return head(conv(x).flatten(1)); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'head' takes 200 features, but is given 128
  // CHECK: note: 'classify' calls 'Classifier::forward' here
  // CHECK: :[[@LINE+4]]:{{[0-9]+}}: note: 'head' is made here
  // CHECK: note: rand() gives Float[?, 1, 10, 10]
  // CHECK: note: 'conv' gives Float[?, 2, 8, 8]
  nn::Conv2d conv = register_module("conv", nn::Conv2d(1, 2, 3));
  nn::Linear head = register_module("head", nn::Linear(200, 5));
};
void classify(int64_t batch) { Classifier().forward(torch::rand({batch, 1, 10, 10})); }

// Nothing calls these, and their input may be anything. Another file could replace
// a layer, so they are errors only in a whole project.
struct Library : nn::Module {
  explicit Library(int64_t width) : first(width, 16), second(8, 2), conv(3, 6, 3), odd(100, 2) {}
  Tensor forward(Tensor x) { return second(torch::relu(first(x))); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'second' takes 8 features, but is given 16
  Tensor pooled(Tensor x) {
    x = conv(x.view({-1, 3, x.size(1), x.size(2)}));
    return odd(x.view({x.size(0), -1}));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'odd' takes 100 features, but is given a multiple of 6
  }

private:
  nn::Linear first, second;
  nn::Conv2d conv;
  nn::Linear odd;
};

// Its flag and its sizes go together, which no one construction shows.
struct Projects : nn::Module {
  Projects(int64_t in, int64_t out) : body(4, in), project(in, out), head(out, 2), differs(in != out) {}
  Tensor forward(Tensor x) { return head(differs ? project(body(x)) : body(x)); }

private:
  nn::Linear body, project, head;
  bool differs;
};
void build() { Projects(8, 16); }

static void add_batch(Tensor image) { image.unsqueeze_(0); }
void elsewhere(const Tensor &);

void in_place() {
  Tensor image = torch::rand({3, 8, 8}), copy = image, view = image.view({3, 8, 8});
  add_batch(copy);
  image.accessor<float, 4>();
  view.accessor<float, 4>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: accessor<float, 4>() takes a tensor of rank 4, but is given [3, 8, 8]
  view.contiguous().squeeze_(0).unsqueeze_(0);
  view.accessor<float, 4>();
  elsewhere(image);
  image.accessor<double, 1>();
  torch::ones({1}).data_ptr<double>();
}

void layouts(int64_t batch) {
  Tensor x = torch::rand({batch, 4, 6}).transpose(1, 2);
  x.view({batch, 6, 2, 2});
  x.contiguous().view({batch, 24});
  x.view({batch, 24});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: view() cannot merge dimensions of [?, 6, 4] that are not adjacent in memory
}

void weights_decide() {
  nn::Linear replaced(4, 2), resized(4, 2), converted(4, 2);
  replaced->weight = torch::ones({2, 5});
  replaced(torch::ones({5}));
  resized->weight.set_data(torch::ones({2, 6}));
  resized(torch::ones({6}));
  converted->apply([](nn::Module &each) { each.to(torch::kDouble); });
  converted(torch::ones({4}, torch::kDouble));
}

void changed_through_the_parent() {
  nn::Linear layer(4, 2);
  layer->named_parameters()["weight"].set_data(torch::rand({2, 6}));
  layer(torch::rand({1, 6}));
}

void assigned_whole() {
  nn::Linear layer(4, 2);
  *layer = *nn::Linear(6, 2);
  layer(torch::rand({1, 6}));
}

void in_a_list(Tensor x) {
  nn::ModuleList all(nn::Linear(4, 8), nn::Linear(6, 2));
  for (const auto &each : *all)
    x = each->as<nn::Linear>()->forward(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this Linear takes 6 features, but is given 8
}

void stride_removed() {
  nn::Sequential body(nn::Conv2d(nn::Conv2dOptions(1, 1, 1).stride(2)), nn::Flatten(), nn::Linear(16, 2));
  for (auto &each : body->modules(false))
    if (auto *conv = each->as<nn::Conv2d>())
      conv->options.stride(1);
  body->forward(torch::rand({1, 1, 4, 4}));
}

void expects_a_throw() {
  try {
    torch::ones({2}).view({3});
    throw std::logic_error("it did not throw");
  } catch (const c10::Error &error) {
    std::cerr << error.what();
  }
}

void devices() {
  torch::Device device = torch::cuda::is_available() ? torch::kCUDA : torch::kCPU;
  nn::Sequential body(nn::Linear(4, 2));
  body->to(device);
  Tensor moved = torch::rand({4}, device);
  body->forward(moved) * torch::scalar_tensor(2);
  if (device.is_cuda())
    body->forward(torch::rand({4}).cuda());
  moved + torch::rand({4});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: '+' is given tensors on CUDA and on CPU
  moved.accessor<float, 1>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: accessor<float, 1>() is given a tensor on CUDA, whose memory the CPU cannot read
}

void settings() {
  torch::set_default_dtype(caffe2::TypeMeta::Make<double>());
  Tensor wide = torch::ones({4});
  torch::set_default_dtype(caffe2::TypeMeta::Make<float>());
  nn::Linear layer(4, 2);
  at::autocast::set_cpu_enabled(true);
  layer(torch::ones({4}, torch::kBFloat16));
  layer(wide);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'layer' has Float weights, but is given Double
  at::autocast::set_cpu_enabled(false);
}

void guards(const std::vector<Tensor> &batches) {
  Tensor x = torch::zeros({2, 3});
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "fill", [&] { x.data_ptr<scalar_t>(); });
  if (x.dtype() == torch::kDouble || x.element_size() == 8 || c10::isIntegralType(x.scalar_type(), true))
    x.data_ptr<double>();
  if (x.sizes() == torch::IntArrayRef{6} || x.dim() == 1)
    x.accessor<float, 1>();
  try {
    x.view({5});
  } catch (const c10::Error &) {
    x = x.flatten();
  }
  // Which layer goes with which size is not followed.
  std::vector<nn::Linear> layers{nn::Linear(6, 5), nn::Linear(5, 4)};
  for (size_t index = 0; index < batches.size(); ++index)
    x = layers[index](x);
}

void silent(const std::vector<int> &tokens, void *raw, uint8_t *bytes, Tensor input) {
  torch::from_blob(const_cast<int *>(tokens.data()), {3}, torch::kLong);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: from_blob() reads memory of int as Long
  torch::from_blob(raw, {3}, torch::kLong);
  torch::from_blob(bytes, {3});
  input.to(torch::kCUDA);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the result of to() is discarded, and 'input' stays as it was
  input.to(torch::kCPU);
}
