// A probe guards an access however the code remembers its answer.
//
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

#include <map>
#include <set>
#include <sstream>

using torch::jit::Module;

struct Host {
  Host() : model(torch::jit::load("small.pt")) {
    version = model.hasattr("version") ? model.attr("version").toInt() : 0;
    kind = model.find_method("stream") ? "streaming" : "offline";
    for (const auto &method : model.get_methods())
      methods.insert(method.name());
    if (model.hasattr("extra"))
      features.insert("extra");
    flags["late"] = model.hasattr("late");
  }
  bool has(const std::string &name) const { return methods.count(name); }
  void use() {
    if (version >= 2)
      model.run_method("since_two");
    if (kind == "streaming")
      model.run_method("stream");
    if (has("optional"))
      model.run_method("optional");
    if (features.count("extra"))
      model.attr("extra");
    if (flags["late"])
      model.attr("late");
  }
  void unguarded() {
    if (options.count("verbose"))
      model.attr("rat");
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'rat'
  }
  void configure(const std::string &option) { options.insert(option); }

  Module model;
  int64_t version = 0;
  std::string kind;
  std::set<std::string> methods, features, options;
  std::map<std::string, bool> flags;
};

void in_locals(Module &m) {
  std::set<std::string> found;
  if (m.hasattr("a"))
    found.insert("a");
  if (found.count("a"))
    m.attr("a");

  std::vector<std::string> names;
  for (const auto &method : m.get_methods())
    names.push_back(method.name());
  if (std::find(names.begin(), names.end(), "b") != names.end())
    m.run_method("b");

  unsigned bits = 0;
  if (m.hasattr("c"))
    bits |= 1;
  if (bits & 1)
    m.attr("c");

  int major = 0;
  std::istringstream text(m.run_method("names").toList().get(0).toStringRef());
  text >> major;
  if (major > 1)
    m.attr("d");
}

void past_the_end(Module &m, torch::Tensor x) {
  auto result = m.forward({x}).toTuple();
  for (size_t i = 0; i < result->elements().size(); ++i)
    if (i >= 2)
      result->elements()[i].toDouble();
}

void each_model(std::vector<Module> &models) {
  for (Module &m : models)
    m.attr("gian");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'gian'
}
