// No package has ExecuTorch, so these declare the part of its interface that the
// tests use. With TORCH_TIDY_EXECUTORCH, they use the real one, and run.
#pragma once

#include <executorch/extension/tensor/tensor.h>

#include <string>
#include <string_view>
#include <unordered_set>

#define ET_CHECK(test) ((test) ? void() : executorch::runtime::runtime_abort())

namespace executorch::runtime {
[[noreturn]] void runtime_abort();

enum class Error : uint32_t { Ok, InvalidArgument = 0x12, InvalidType };

template <typename T> struct Result {
  Result(Error);
  Result(const T &);
  Result(Result &&);
  bool ok() const;
  Error error() const;
  T &get();
  T &operator*();
  T *operator->();
};

struct EValue {
  EValue();
  EValue(int64_t);
  EValue(double);
  EValue(bool);
  EValue(aten::Tensor);
  EValue(const extension::TensorPtr &);
  EValue(aten::ArrayRef<char> *);
  bool isTensor() const, isInt() const, isDouble() const, isBool() const, isString() const;
  const aten::Tensor &toTensor() const;
  int64_t toInt() const;
  double toDouble() const;
  bool toBool() const;
  std::string_view toString() const;
  aten::ArrayRef<int64_t> toIntList() const;
  template <typename T> T to() const;
};

struct MethodMeta {
  size_t num_inputs() const;
};
} // namespace executorch::runtime

namespace executorch::extension {
namespace module {
class Module {
  using EValue = runtime::EValue;
  using Values = std::vector<EValue>;
  using Name = const std::string &;

public:
  explicit Module(Name path);
  bool is_method_loaded(Name) const;
  runtime::Error load(), load_method(Name);
  runtime::Result<std::unordered_set<std::string>> method_names();
  runtime::Result<runtime::MethodMeta> method_meta(Name);
  runtime::Result<Values> execute(Name, const Values &), execute(Name, const EValue &), execute(Name);
  runtime::Result<Values> forward(const Values &), forward(const EValue &), forward();
  runtime::Result<EValue> get(Name, const Values &), get(Name, const EValue &), get(Name);
  runtime::Result<EValue> get_output(Name, size_t = 0);
  runtime::Error set_input(Name, const EValue &, size_t), set_input(const EValue &, size_t);
  runtime::Error set_inputs(Name, const Values &), set_inputs(const Values &);
};
} // namespace module
using module::Module;
} // namespace executorch::extension
