// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

using torch::Tensor;
using torch::jit::Module;

static c10::IValue run(Module &m, Tensor x) { return m.forward({x}); }
static void fill(std::vector<c10::IValue> &inputs, Tensor x) { inputs.push_back(x); }
static int64_t number(Module &m, const char *name) {
  return m.attr(name).toInt();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'rat'
  // CHECK: note: 'through_helpers' calls 'number' here
  // CHECK: note: did you mean 'rate'?
}
static Tensor encode(Module child, Tensor x) { return child.forward({x}).toTensor(); }

void through_helpers(Module &m, Tensor x) {
  run(m, x).toTensor();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'forward' of small.yaml returns Tuple[Tensor, int], so toTensor() throws
  // CHECK: note: take an element: .toTuple()->elements()[0].toTensor()
  std::vector<c10::IValue> inputs;
  fill(inputs, x);
  fill(inputs, x);
  m.forward(inputs);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'forward' of small.yaml takes int for 'steps', but is given Tensor
  // CHECK: note: its signature is forward(x: Tensor, steps: int = 1)
  number(m, "rate");
  number(m, "rat");
  encode(m.attr("encoder").toModule(), x);
}

void reassigned(Module m, Tensor x, bool flag, int count) {
  m = m.attr("encoder").toModule();
  m.attr("width");
  m.attr("rate");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'encoder' of small.yaml has no attribute 'rate'
  std::vector<c10::IValue> inputs;
  if (flag)
    inputs.push_back(x);
  m.forward(inputs);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'encoder.forward' of small.yaml needs the argument 'x'
  c10::IValue last;
  for (int i = 0; i < count; ++i) {
    inputs.clear();
    inputs.emplace_back(x);
    last = m.forward(inputs);
  }
  last.toTuple();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'encoder.forward' of small.yaml returns Tensor
  inputs.clear();
  for (int i = 0; i < 1; ++i)
    inputs.push_back(x);
  m.forward(inputs);
}

void results(Module &m, Tensor x) {
  auto forward = m.get_method("forward");
  auto parts = forward({x}, {{"steps", 2}}).toTuple()->elements();
  parts[1].toDouble();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: element 1 of 'forward' of small.yaml is int
  // CHECK: note: convert it with toInt()
  m.forward({x}).to<std::tuple<Tensor, Tensor>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}so to<{{.*}}>() throws
  m.run_method("stats").toGenericDict().at("means");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}without the key 'means'
  m.setattr("gain", 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'gain' of small.yaml is float, so setattr() rejects int
  m.attr("mask").toTensor();
  m.attr("absent", 1).toInt();
  m.attr("absent", 1).toDouble();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: the default for the absent 'absent'
  c10::Dict<std::string, Tensor> named;
  m.forward({named}); // libtorch 2 takes an empty one for anything.
  named.insert("x", x);
  m.forward({named});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}but is given Dict[str, Tensor]
  auto later = [&] { m.run_method("legacy", 1); };
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'legacy' of small.yaml takes at most 0 arguments, but is given 1
  // CHECK: note: it is not known whether this is called
}

void frozen(Module &m) {
  torch::jit::freeze(m, std::vector<std::string>{"legacy"}).run_method("legacy");
  torch::jit::freeze(m).run_method("legacy");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml, once frozen, has no method 'legacy'
}

void loops_over_results(Module &m) {
  auto names = m.run_method("names").toList();
  for (size_t i = 0; i < names.size(); ++i)
    names.get(i).toInt();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: an element of 'names' of small.yaml is str
  if (names.size() == 4)
    m.attr("of_another_variant");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no attribute 'of_another_variant'
  for (const auto &entry : m.run_method("stats").toGenericDict()) {
    entry.key().toStringRef();
    entry.value().toDouble();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a value of 'stats' of small.yaml is Tensor
  }
}

Module child_of(Module &parent);
struct Builder {
  explicit Builder(std::vector<c10::IValue> &inputs) : inputs(inputs) {}
  void add(Tensor x) { inputs.push_back(x); }
  std::vector<c10::IValue> &inputs;
};
// This loses the module, and so would hide any case that followed it.
void given_away(Module &m) { child_of(m).attr("width"); }
void changed_out_of_sight(Module &m, std::vector<Tensor> tensors) {
  m.run_method("place", torch::kCPU);
  std::vector<c10::IValue> built, filled;
  Builder(built).add(tensors[0]);
  m.forward(built);
  auto add = [&](Tensor x) { filled.push_back(x); };
  filled.clear();
  std::for_each(tensors.begin(), tensors.end(), add);
  m.forward(filled);
}

void written_through_an_alias(Module &m, Tensor x, bool left) {
  std::vector<c10::IValue> a, b;
  (left ? a : b).push_back(x);
  m.forward(left ? a : b);
  auto shared = std::make_shared<std::vector<c10::IValue>>();
  auto copy = shared;
  copy->push_back(x);
  m.forward(*shared);
  char name[8] = "";
  snprintf(name, sizeof name, "rate");
  m.attr(name);
  std::string text = "    ";
  memcpy(text.data(), "rate", 4);
  m.attr(text);
  Module current = m;
  Module *slot = &current;
  *slot = m.attr("encoder").toModule();
  current.attr("width");
}

class Host {
  Module model, encoder;
  bool ready = false;
  int64_t rate = 0;

public:
  void open(const std::string &path) {
    if (ready)
      return;
    model = torch::jit::load(path);
    encoder = model.attr("encoder").toModule();
    rate = model.attr("rate").toInt();
    // The method that is out of sight may set 'ready' from a probe.
    model.attr("gian");
    ready = true;
  }
  void use(Module &m, Tensor x, int64_t given) {
    if (rate > 0)
      TORCH_CHECK(given == rate);
    // The method that is out of sight may replace the member.
    encoder.forward({x, 1});
    m.attr("encoder").toModule().forward({x, 1});
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'encoder.forward' of small.yaml takes at most 1 argument
  }
  void defined_in_another_file();
};

class Opener {
  Module model;
  bool ready = false;

public:
  void open(const std::string &path) {
    if (ready)
      return;
    model = torch::jit::load(path);
    model.attr("gian");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'gian'
    ready = true;
  }
};

class LoadedOrNot {
  Module model;

public:
  LoadedOrNot() {}
  bool open(const std::string &path) {
    try {
      Module loaded = torch::jit::load(path);
      model = loaded;
      return true;
    } catch (const std::exception &) {
      return false;
    }
  }
  LoadedOrNot(const std::string &path) { open(path); }
  void use() {
    model.attr("gian");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'gian'
  }
};
