// Unusual code that libtorch runs, and that so must have no error.
// RUN: rm -rf %t && %{python} %S/../model/Inputs/zoo.py %t && cd %t
// RUN: clang++ %{flags} -w %s -o run %{link} && ./run
// RUN: torch-tidy check %s --model zoo.pt --fail-on error -- %{flags} 2> %t/count
// RUN: FileCheck %s < %t/count
// CHECK: {{[1-9][0-9]+}} verified

#include <torch/script.h>

using c10::IValue;
using torch::jit::Module;
using Inputs = std::vector<IValue>;

static Module load() { return torch::jit::load("zoo.pt"); }
static torch::Tensor wave() { return torch::ones({1, 4}); }

static std::vector<void (*)()> cases;
#define CASE(name)                                                             \
  void name();                                                                 \
  static auto &name##Entry = cases.emplace_back(name);                         \
  void name()

// Inputs that change out of sight.

CASE(pushedByLambda) {
  auto m = load();
  Inputs in{wave()};
  auto add = [&] { in.push_back(1); };
  add();
  m.forward(in);
}

static void more(Inputs &v) { v.push_back(1); }
CASE(pushedByHelper) {
  auto m = load();
  Inputs in{wave()};
  more(in);
  m.forward(in);
}

CASE(pushedByPointer) {
  auto m = load();
  Inputs in{wave()};
  Inputs *p = &in;
  p->push_back(1);
  m.forward(in);
}

CASE(pushedByReference) {
  auto m = load();
  Inputs in{wave()};
  Inputs &r = in;
  r.push_back(1);
  m.forward(in);
}

CASE(assignedByIndex) {
  auto m = load();
  Inputs in{wave(), 1.5};
  in[1] = 1;
  m.forward(in);
}

CASE(assignedAtBack) {
  auto m = load();
  Inputs in{wave(), 1.5};
  in.back() = 1;
  m.forward(in);
}

CASE(sizedThenFilled) {
  auto m = load();
  Inputs in(2);
  in[0] = wave();
  in.at(1) = 1;
  m.forward(in);
}

CASE(elementsSwapped) {
  auto m = load();
  Inputs in{1, wave()};
  std::swap(in[0], in[1]);
  m.forward(in);
}

CASE(reversed) {
  auto m = load();
  Inputs in{1, wave()};
  std::reverse(in.begin(), in.end());
  m.forward(in);
}

CASE(insertedAtFront) {
  auto m = load();
  Inputs in{1};
  in.insert(in.begin(), wave());
  m.forward(in);
}

CASE(popped) {
  auto m = load();
  Inputs in{wave(), 1, wave(), 2};
  in.pop_back();
  m.forward(in);
}

CASE(assignedInLoop) {
  auto m = load();
  Inputs in{wave(), 1.5};
  for (auto &x : in)
    if (x.isDouble())
      x = 1;
  m.forward(in);
}

CASE(vectorsSwapped) {
  auto m = load();
  Inputs in{wave()}, o{wave(), 1};
  in.swap(o);
  m.forward(in);
}

CASE(resized) {
  auto m = load();
  Inputs in{wave(), 1, wave(), 2};
  in.resize(2);
  m.forward(in);
}

CASE(pushedInLoop) {
  auto m = load();
  Inputs in{wave()};
  for (int i = 0; i < 1; ++i)
    in.push_back(i);
  m.forward(in);
}

CASE(emplacedNone) {
  auto m = load();
  Inputs in;
  in.emplace_back(wave());
  in.emplace_back(1);
  in.emplace_back();
  m.forward(in);
}

CASE(builtFromIterators) {
  auto m = load();
  Inputs a{wave(), 1};
  m.forward(Inputs(a.begin(), a.end()));
  m.forward({a.begin(), a.end()});
}

struct Host {
  Inputs in;
  Module m = load();
  void addRate() { in.push_back(1); }
  void go() {
    in = {wave()};
    addRate();
    m.forward(in);
  }
};
CASE(pushedByMethod) { Host().go(); }

CASE(pushedByLibrary) {
  auto m = load();
  Inputs in{wave()};
  std::fill_n(std::back_inserter(in), 1, IValue(1));
  m.forward(in);
  Inputs b{wave()};
  torch::jit::push(b, 1);
  m.forward(b);
}

CASE(assignedByTie) {
  auto m = load();
  IValue a = 1.5, b = 1;
  std::tie(a, b) = std::make_pair(IValue(1), IValue(1.5));
  m.forward({wave(), a});
  IValue c = 1.5;
  c.swap(a);
  m.forward({wave(), c});
}

CASE(refilledAfterMove) {
  auto m = load();
  Inputs in{wave(), 1};
  m.forward(std::move(in));
  in.push_back(wave());
  in.push_back(2);
  m.forward(in);
}

CASE(keywordAssigned) {
  auto m = load();
  torch::jit::Kwargs k;
  k["rate"] = 1;
  m.forward({wave()}, k);
}

CASE(keywordErased) {
  auto m = load();
  torch::jit::Kwargs k{{"rate", 1}, {"absent", 1}};
  k.erase("absent");
  m.forward({wave()}, k);
}

CASE(stackHoldsResult) {
  auto m = load();
  Inputs s{wave(), 1, IValue()};
  m.get_method("forward").run(s);
  s[0].toTuple();
}

// Names that are added or computed.

CASE(methodDefined) {
  auto m = load();
  m.define("def extra(self):\n  return 1\n");
  m.run_method("extra").toInt();
}

CASE(registeredOnCopy) {
  auto m = load();
  Module c = m;
  c.register_attribute("k", c10::IntType::get(), 1);
  m.attr("k").toInt();
}

CASE(registeredOnChild) {
  auto m = load();
  m.attr("layers").toModule().register_buffer("b", wave());
  m.attr("layers").toModule().attr("b").toTensor();
}

CASE(addedToType) {
  auto m = load();
  m.type()->addAttribute("q", c10::IntType::get());
  m.setattr("q", 1);
  m._ivalue()->type()->addConstant("w", 1);
  m.attr("w");
}

CASE(wrappedInNewModule) {
  auto m = load();
  Module w("w");
  w.register_module("in", m);
  w.attr("in").toModule().attr("rate");
  w.define("def f(self):\n  return 1\n");
  w.run_method("f");
}

CASE(modulesSwapped) {
  auto m = load();
  auto c = m.attr("layers").toModule();
  std::swap(m, c);
  m.attr("0");
  c.attr("rate");
}

CASE(descendedInLoop) {
  auto m = load();
  for (int i = 0; i < 2; ++i)
    m = m.attr(i ? "0" : "layers").toModule();
  m.attr("weight");
}

CASE(nameEdited) {
  auto m = load();
  std::string n = "sco";
  n += "res";
  m.run_method(n, wave());
  std::string k = "ratex";
  k.pop_back();
  m.attr(k);
  char b[] = "xate";
  b[0] = 'r';
  m.attr(b);
}

// Results that change.

CASE(keyInserted) {
  auto m = load();
  auto d = m.run_method("scores", wave()).toGenericDict();
  d.insert("new", wave());
  d.at("new");
}

CASE(keyInsertedByAlias) {
  auto m = load();
  auto r = m.run_method("scores", wave());
  r.toGenericDict().insert_or_assign("new", wave());
  r.toGenericDict().at("new");
}

CASE(keyInsertedInCopy) {
  auto scores = load().run_method("scores", wave()).toGenericDict();
  auto copy = scores;
  copy.insert("new", wave());
  scores.at("new");
}

static void addKey(c10::impl::GenericDict d) { d.insert("new", wave()); }
CASE(keyInsertedByHelper) {
  auto scores = load().run_method("scores", wave()).toGenericDict();
  addKey(scores);
  scores.at("new");
}

CASE(keyInsertedByModel) {
  auto m = load();
  auto scores = m.run_method("scores", wave());
  m.run_method("fill", scores, wave());
  scores.toGenericDict().at("filled");
}

CASE(resultReassigned) {
  auto m = load();
  IValue r = m.forward({wave(), 1});
  r = r.toTuple()->elements()[0];
  r.toTensor();
}

static void unwrap(IValue &r) {
  if (r.isTuple())
    r = IValue(r.toTuple()->elements()[0]);
}
CASE(unwrappedByHelper) {
  auto m = load();
  IValue r = m.forward({wave(), 1});
  unwrap(r);
  r.toTensor();
}

CASE(unwrappedInLoop) {
  auto m = load();
  IValue r = m.forward({wave(), 1});
  while (r.isTuple())
    r = IValue(r.toTuple()->elements()[0]);
  r.toTensor();
}

CASE(elementsCopied) {
  auto m = load();
  auto e = m.forward({wave(), 1}).toTuple()->elements().vec();
  e.push_back(1);
  e.at(2).toInt();
  e[0] = 2;
  e[0].toInt();
}

CASE(replacedByHook) {
  auto m = load();
  m.attr("hooked").toModule()({wave()}).toInt();
}

// Less usual types.

CASE(behindInterface) {
  auto m = load();
  m.attr("stage").toModule().attr("factor").toDouble();
}

CASE(scriptClass) {
  auto m = load();
  m.attr("counter").toObject()->getAttr("count").toInt();
  torch::jit::Object(m.attr("counter").toObject()).run_method("add").toInt();
}

CASE(namedTuple) {
  auto m = load();
  m.run_method("decode", wave(),
               m.attr("span").isNone()
                   ? IValue()
                   : c10::ivalue::Tuple::createNamed(
                         {1, 2.0}, m.get_method("decode")
                                       .function()
                                       .getSchema()
                                       .arguments()[2]
                                       .type()
                                       ->expect<c10::TupleType>()))
      .toTuple()
      ->elements()[1]
      .toList();
}

CASE(dtypeDeviceAndEnum) {
  auto m = load();
  m.run_method("exotic", torch::kFloat, torch::Device("cpu"),
               c10::complex<double>(1, 1), m.attr("mode"));
}

CASE(numberUnionAndAny) {
  auto m = load();
  m.run_method("number", wave()).toDouble();
  m.run_method("either", 1).toInt();
  m.run_method("anything", 1).toInt();
}

CASE(scalars) {
  auto m = load();
  m.forward({wave(), at::Scalar(1)});
  m.run_method("defaults", "a", at::Scalar(1.5));
}

CASE(optionals) {
  auto m = load();
  m.forward({wave(), 1, c10::optional<torch::Tensor>()});
  m.setattr("cache", c10::optional<torch::Tensor>(wave()));
  m.attr("cache").toTensor();
}

CASE(intConversions) {
  auto m = load();
  m.attr("rate").toScalarType();
  m.attr("rate").to<int>();
  m.attr("rate").toOptional<int64_t>();
  m.attr("nothing").toOptional<torch::Tensor>();
  m.attr("ratio").to<float>();
  m.attr("rate").toSymInt();
}

CASE(genericConversions) {
  auto m = load();
  m.attr("window").to<std::tuple<int64_t, int64_t>>();
  m.attr("names").to<std::vector<std::string>>();
  m.attr("layers").toObject();
}

CASE(untypedLists) {
  auto m = load();
  c10::impl::GenericList l(c10::StringType::get());
  m.setattr("names", l);
  m.setattr("names", c10::ArrayRef<std::string>());
}

CASE(attributeDefaults) {
  auto m = load();
  m.attr("absent", IValue(1)).toInt();
  m.attr("rate", IValue(1.5)).toInt();
  m.attr("training").toBool();
}

// Less usual guards.

CASE(keyProbed) {
  auto m = load();
  auto d = m.run_method("scores", wave()).toGenericDict();
  if (d.contains("x"))
    d.at("x");
  if (d.find("y") != d.end())
    d.at("y");
}

CASE(sizeTested) {
  auto m = load();
  auto r = m.forward({wave(), 1}).toTuple();
  if (r->elements().size() > 2)
    r->elements().at(2);
  if (r->size() == 3)
    r->elements()[2];
}

CASE(probedInLoop) {
  auto m = load();
  for (auto n : {"a", "rate"})
    if (m.hasattr(n))
      m.attr(n);
}

CASE(methodsSearched) {
  auto m = load();
  bool has = false;
  for (auto &x : m.get_methods())
    if (x.name() == "absent")
      has = true;
  if (has)
    m.run_method("absent");
}

CASE(typeProbed) {
  auto m = load();
  if (m.type()->findMethod("absent"))
    m.run_method("absent");
  if (m.type()->hasAttribute("absent"))
    m.attr("absent");
}

CASE(inputsCounted) {
  auto m = load();
  if (m.get_method("forward").num_inputs() == 2)
    m.forward({wave()});
}

CASE(chosenByAttribute) {
  auto m = load();
  if (m.attr("rate").toInt() == 1)
    m.run_method("absent");
}

CASE(kindTested) {
  auto m = load();
  auto r = m.forward({wave(), 1});
  if (r.type()->kind() == c10::TypeKind::TensorType)
    r.toTensor();
  if (r.tagKind() == "Tensor")
    r.toTensor();
}

CASE(probedByLambda) {
  auto m = load();
  auto has = [&](const char *n) { return m.find_method(n).has_value(); };
  if (has("absent"))
    m.run_method("absent");
}

CASE(childrenSearched) {
  auto m = load();
  for (const auto &c : m.named_children())
    if (c.name == "layers")
      c.value.attr("0");
  for (auto c : m.children())
    if (c.hasattr("factor"))
      c.attr("factor");
}

CASE(retriedInHandler) {
  auto m = load();
  try {
    m.forward({wave()});
  } catch (...) {
    m.forward({wave(), 1});
  }
}

static bool attempt(std::function<void()> f) {
  try {
    f();
    return true;
  } catch (...) {
    return false;
  }
}
CASE(caughtByHelper) {
  auto m = load();
  attempt([&] { m.run_method("absent"); });
}

CASE(switchedOnKind) {
  auto m = load();
  auto r = m.forward({wave(), 1});
  auto x = r.isTuple() ? r.toTuple()->elements()[0].toTensor() : r.toTensor();
  switch (r.isTensor()) {
  case true:
    r.toTensor();
  }
}

CASE(optionalCompared) {
  auto m = load();
  auto f = load().clone();
  f.run_method("scores", wave());
  auto o = m.find_method("absent");
  if (o)
    (*o)({});
  if (o != c10::nullopt)
    m.run_method("absent");
}

CASE(attributesSearched) {
  auto m = load();
  int n = 0;
  for (auto p : m.named_attributes(false))
    if (p.name == "absent")
      ++n;
  if (n)
    m.attr("absent");
}

CASE(chosenByVersion) {
  auto m = load();
  int64_t v = m.attr("version", 1).toInt();
  if (v >= 2)
    m.run_method("absent");
}

int main() {
  for (auto run : cases)
    run();
}
