// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

using torch::jit::Module;

struct Either {
  Module model;
  void use(torch::Tensor x, bool multilingual) {
    model.forward({x}).toTensor();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'forward' of small.yaml returns Tuple
    model.attr("absent");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: each of small.yaml and large.yaml has no attribute 'absent'
    if (model.find_method("language"))
      model.run_method("language").toInt();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'language' of large.yaml returns str
    else
      model.run_method("legacy");
    if (multilingual)
      model.run_method("language");
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no method 'language'
      // CHECK: note: it suits another model that is bound here
  }
};

struct Parts {
  std::vector<Module> encoder;
  void use() { encoder[0].attr("rate"); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'encoder' of small.yaml has no attribute 'rate'
};

Module open_small() { return torch::jit::load("small.pt"); }

int main() {
  open_small().run_method("language");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no method 'language'
  Module large = torch::jit::load("large.pt");
  large.run_method("legacy");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: large.yaml has no method 'legacy'
  Module unbound = torch::jit::load("other.pt");
  unbound.run_method("anything");
}
