// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: prove-fixes safe %s %t %{flags} | FileCheck --check-prefix=FIXED %s
// RUN: prove-fixes unsafe %s %t %{flags} | FileCheck --check-prefix=UNSAFE %s
#include <torch/torch.h>

namespace nn = torch::nn;
using Tensor = torch::Tensor;

struct CellImpl : nn::Module {
  CellImpl() : gate(register_module("gate", nn::Linear(2, 2))) {
    Tensor fresh = torch::ones(2);
    register_parameter("alpha", fresh);
    decay = fresh;
    norm = add("norm");
    other = add("other");
  }
  nn::LayerNorm add(const std::string &name) {
    return register_module(name, nn::LayerNorm(nn::LayerNormOptions({2})));
  }
  Tensor forward(Tensor x, Tensor decay) {
    return x * decay * named_parameters()["alpha"];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'alpha' is looked up by name
    // CHECK: note: the typed member is 'decay'
    // FIXED: return x * decay * this->decay;
  }
  nn::Linear gate;
  nn::LayerNorm norm{nullptr}, other{nullptr};
  Tensor decay;
};
TORCH_MODULE(Cell);

class Model : public nn::Module {
public:
  Model() {
    cell = register_module("cell", Cell());
    attention = register_module("attention", nn::MultiheadAttention(4, 1));
    lstm = register_module("lstm", nn::LSTM(2, 2));
    secret = register_buffer("secret", torch::ones(1));
    register_buffer("steps", torch::zeros(1));
    register_module("2d", nn::Conv2d(1, 1, 1));
    // UNSAFE: steps = register_buffer("steps",
    // UNSAFE-NEXT: _2d = register_module("2d",
    heads->update({{"mood", mood.ptr()}});
    register_module("heads", heads);
  }
  Cell cell{nullptr};
  nn::MultiheadAttention attention{nullptr};
  nn::LSTM lstm{nullptr};
  nn::Linear mood{2, 2};
  nn::ModuleDict heads;

private:
  Tensor secret;
};
// UNSAFE: public:
// UNSAFE-DAG: {{^}}  torch::Tensor steps;
// UNSAFE-DAG: {{^}}  torch::nn::Conv2d _2d{nullptr};

using Alias = std::shared_ptr<Model>;
static const std::string Gate = "cell.gate.weight";
struct Names {
  static constexpr const char *Norm = "cell.other.bias";
};

void holders(Model &ref, const Model *pointer, Alias shared, Cell cell,
             c10::optional<Model> &maybe) {
  ref.named_parameters()[Gate].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.gate.weight'
  // FIXED: ref.cell->gate->weight.sum();
  pointer->named_parameters()[Names::Norm].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.other.bias'
  // UNSAFE: pointer->cell->other->bias.sum();
  shared->named_parameters()["attention.out_proj.bias"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'attention.out_proj.bias'
  // UNSAFE: shared->attention->out_proj->bias.sum();
  cell->named_parameters(false)["alpha"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'alpha'
  // FIXED: cell->decay.sum();
  maybe->named_modules()["cell.gate"]->as<nn::Linear>()->reset();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.gate'
  // FIXED: maybe->cell->gate->reset();
  auto all = ref.named_parameters();
  all["cell.norm.weight"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.norm.weight'
  // UNSAFE: ref.cell->norm->weight.sum();
  all.find("cell.alpha")->sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.alpha'
  // UNSAFE: ref.cell->decay.sum();
}

void containers(Model &model, Tensor x) {
  model.heads["mood"]->as<nn::Linear>()->forward(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'mood'
  // FIXED: model.mood->forward(x);
  model.heads->at<nn::LinearImpl>("mood").forward(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'mood'
  // FIXED: model.mood->forward(x);
}

void generic_dictionaries(nn::ModuleDict heads, nn::ParameterDict scales) {
  heads["age"]->as<nn::Conv1d>()->reset();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'age'
  // CHECK: note: declare 'torch::nn::Conv1d age{nullptr}'
  scales->get("gain").sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'gain'
  // CHECK: note: declare 'torch::Tensor gain'
  if (heads->contains("age"))
    return;
}

void discarded_registrations(Model &model) {
  model.named_buffers()["steps"].add_(1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'steps'
  // CHECK: note: declare 'torch::Tensor steps' in Model
  // FIXED: model.named_buffers()["steps"].add_(1);
  // UNSAFE: model.steps.add_(1);
  model.named_parameters()["2d.weight"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: '2d.weight'
  // UNSAFE: model._2d->weight.sum();
  model.named_parameters()["cell.alpha"] = torch::zeros(2);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.alpha'
  // CHECK: note: the dictionary is a copy
  // FIXED: model.named_parameters()["cell.alpha"] = torch::zeros(2);
  // UNSAFE: model.cell->decay = torch::zeros(2);
}

#define PARAMETER(module, name) (module).named_parameters()[name]
#define QUIET(module) (module).named_parameters()["cell.alpha"] // NOLINT
void without_a_fix(Model &model, const Model &constant) {
  PARAMETER(model, "cell.alpha").sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell.alpha'
  // UNSAFE: PARAMETER(model, "cell.alpha").sum();
  model.named_buffers()["secret"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'secret'
  // CHECK: note: there is no fix, as 'secret' is not public
  // UNSAFE: model.named_buffers()["secret"].sum();
  constant.named_children()["cell"]->train();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cell'
  // UNSAFE: constant.named_children()["cell"]->train();
  QUIET(model).sum();
}

struct Left : nn::Module {
  Left() : left(register_parameter("w", torch::ones(1))) {}
  Tensor left;
};
struct Right : nn::Module {
  Right() : right(register_parameter("w", torch::ones(1))) {}
  Tensor right;
};
template <typename M> Tensor instances_disagree(M &module) {
  return module.named_parameters()["w"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'w'
  // UNSAFE: return module.named_parameters()["w"];
}
Tensor both(Left &l, Right &r) { return instances_disagree(l) + instances_disagree(r); }

void silent(Model &model, nn::Module &any, const std::string &name, nn::Sequential layers,
            torch::OrderedDict<std::string, Tensor> &state) {
  model.named_parameters()[name].sum();
  model.named_parameters()["cell." + name].sum();
  model.named_parameters()["lstm.weight_ih_l0"].sum();
  any.named_parameters()["weight"].sum();
  auto all = model.named_parameters();
  if (auto *found = all.find("cell.alpha"))
    found->sum();
  layers[0]->train();
  state["epoch"].sum();
  // NOLINTNEXTLINE(torch-*)
  all["cell.alpha"].sum();
  // NOLINTBEGIN(torch-dynamic-attribute)
  all["cell.alpha"].sum();
  // NOLINTEND(torch-dynamic-attribute)
}

struct Optional : nn::Module {
  explicit Optional(bool gated) {
    plain = register_module("plain", nn::Linear(nn::LinearOptions(2, 2).bias(false)));
    if (gated)
      gate = register_parameter("gate", torch::ones(1));
  }
  nn::Linear plain{nullptr};
  Tensor gate;
};
void not_proved(Optional &n) {
  n.named_parameters()["plain.bias"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'plain.bias'
  // FIXED: n.named_parameters()["plain.bias"].sum();
  n.named_parameters()["gate"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'gate'
  // FIXED: n.named_parameters()["gate"].sum();
}
