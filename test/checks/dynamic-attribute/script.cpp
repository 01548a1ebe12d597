// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: prove-fixes unsafe %s %t %{flags} | FileCheck --check-prefix=UNSAFE %s
#include <torch/csrc/jit/mobile/module.h>
#include <torch/script.h>

using torch::Tensor;

class Engine {
public:
  explicit Engine(const std::string &path)
      : model(torch::jit::load(path)), width(model.attr("width").toInt()) {
    decoder = model.attr("decoder").toModule();
    depth = static_cast<int>(decoder.attr("stack").toModule().attr("depth").toInt());
    doubled = model.attr("hop").toInt() * 2;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'hop'
    // CHECK: note: read it once into a typed member: 'int64_t hop'
    raw = model.attr("extra");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'extra'
  }

  std::tuple<Tensor, int64_t> split(const Tensor &x) {
    torch::NoGradGuard no_grad;
    TORCH_CHECK(x.dim() + 1 == 3);
    auto parts = model.run_method("split", x).toTuple();
    return {parts->elements()[0].toTensor(), parts->elements()[1].toInt()};
  }
  void reset() { model.run_method("reset"); }
  void set_gain(double gain) { model.setattr("gain", gain); }
  float score(const Tensor &x) { return model.run_method("score", x).toTensor().item<float>(); }

  int64_t stale_getter() { return model.attr("width").toInt(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'width'
  // CHECK: note: use 'Engine::width', which already gives it a type
  // UNSAFE: int64_t stale_getter() { return width; }

  c10::IValue untyped() { return model.run_method("state"); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'state'

  Tensor work(Tensor x) {
    model.run_method("reset");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'reset'
    // CHECK: note: use 'Engine::reset'
    auto out = model.get_method("pair")({x, 0.5, "mode"}).toTuple();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'pair'
    // CHECK: note: {{.*}}'std::tuple<torch::Tensor, std::vector<int64_t>> pair(const torch::Tensor&, double, const std::string&)'
    out->elements()[1].toIntVector();
    model.setattr("causal", true);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'causal'
    // CHECK: note: {{.*}}'void set_causal(bool)'
    model.find_method("flush").value()({});
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'flush'
    // CHECK: note: {{.*}}'void flush()'
    if (model.attr("verbose", false).toBool())
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'verbose'
      model.get_property("size");
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'size'
    return out->elements()[0].toTensor() + decoder.run_method("forward", x).toTensor() +
           model.forward({x}).toTensor() + model({x}).toTensor();
  }

private:
  torch::jit::script::Module model, decoder;
  int64_t width, doubled;
  int depth;
  c10::IValue raw;
};

double held_in_any_way(std::unique_ptr<torch::jit::Module> &unique,
                       c10::optional<torch::jit::Module> maybe,
                       torch::jit::mobile::Module &lite) {
  const char *local = "scale";
  lite.run_method("warm_up", 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'warm_up'
  // CHECK: note: {{.*}}'void warm_up(int64_t)'
  double scale = unique->attr(local).toDouble();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'scale'
  return scale + maybe.value().attr("names").to<std::vector<std::string>>().size();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'names'
  // CHECK: note: {{.*}}std::vector<std::string> names'
}

void probes(torch::jit::Module &m, const std::string &name) {
  if (auto method = m.find_method("optional"))
    (*method)({});
  if (m.hasattr("x") || m.has_property("y"))
    m.attr(name);
  m.run_method("__getstate__").toTuple();
}

bool huge_constant(const std::string &s) { return s.find('.') == std::string::npos; }

struct Shared {
  explicit Shared(const std::string &path)
      : model(std::make_shared<torch::jit::Module>(torch::jit::load(path))) {
    auto loaded = model->attr("table").toTensor();
    table = loaded;
  }

  // However the result is handed on, these only forward and convert.
  void into(const Tensor &x, Tensor *y) { *y = model->run_method("into", x).toTensor(); }
  Tensor on_host(const Tensor &x) {
    return model->run_method("on_host", x.to(torch::kFloat32)).toTensor().cpu();
  }
  std::vector<Tensor> each(const Tensor &x) {
    std::vector<Tensor> all;
    for (const c10::IValue &item : model->run_method("each", x).toListRef())
      all.push_back(item.toTensor());
    return all;
  }

  // The conversion is in another function.
  c10::IValue raw() { return model->attr("hop"); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'hop'
  // CHECK: note: read it once into a typed member: 'int64_t hop'
  int64_t step() { return raw().toInt(); }

  Tensor hidden(const Tensor &table) { return table + model->attr("table").toTensor(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table'
  // UNSAFE: return table + this->table; }
  Tensor in_lambda() { return [this] { return model->attr("table").toTensor() + 1; }(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table'
  // UNSAFE: [this] { return table + 1; }
  Tensor of_another(Shared *other) { return [other] { return other->model->attr("table").toTensor() + 1; }(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table'
  // UNSAFE: other->model->attr("table")
  void changed() { model->attr("table").toTensor().reset(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table'
  // UNSAFE: model->attr("table").toTensor().reset();

  std::shared_ptr<torch::jit::Module> model;
  Tensor table;
};

struct Unrelated {
  int attr(const char *name);
};
int unrelated(Unrelated &other) { return other.attr("x") + 1; }
