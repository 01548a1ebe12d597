// Generated from "speech.yaml" by 'torch-tidy model header'. Do not edit.
#pragma once
// NOLINTBEGIN

#include <ATen/core/enum_type.h>
#include <torch/script.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace torch_tidy_v1 {
struct Access;
class Check;
}  // namespace torch_tidy_v1

// A handle, like the module that it wraps: copies share one model.
class Released {
 public:
  class Encoder;

  // Throws c10::Error, with every difference, if the model's signature does not match.
  explicit Released(torch::jit::Module);
  torch::jit::Module unwrap() const { return self_; }

  std::tuple<torch::Tensor, torch::Tensor> forward(
      const torch::Tensor& wave,
      double gain = 1.0) const;
  torch::Tensor pad(const torch::Tensor& wave) const;
  torch::Tensor pad(const torch::Tensor& wave, const std::vector<int64_t>& sizes) const;
  void reset() const;
  // Possible keys: "logits", "lengths".
  c10::Dict<std::string, torch::Tensor> scores(const torch::Tensor& wave) const;

  std::optional<torch::Tensor> cache() const;
  void set_cache(const std::optional<torch::Tensor>& value);
  std::vector<int64_t> history() const;
  void set_history(const std::vector<int64_t>& value);
  std::string name() const;
  void set_name(const std::string& value);
  int64_t rate() const;
  void set_rate(int64_t value);
  double unused() const;
  void set_unused(double value);
  Encoder encoder() const;

  class Encoder {
   public:
    explicit Encoder(torch::jit::Module);
    torch::jit::Module unwrap() const { return self_; }

    torch::Tensor forward(const torch::Tensor& x) const;

    int64_t stride() const;
    void set_stride(int64_t value);

   private:
    friend torch_tidy_v1::Access;
    Encoder() = default;
    static void check_members(torch_tidy_v1::Check&);
    torch::jit::Module self_;
  };

 private:
  friend torch_tidy_v1::Access;
  Released() = default;
  static void check_members(torch_tidy_v1::Check&);
  torch::jit::Module self_;
};

// ---- The rest is implementation. ----

// Support that all generated headers share. Its name holds its version, so
// headers from different releases of torch-tidy can be used together.
#ifndef TORCH_TIDY_SUPPORT_V1
#define TORCH_TIDY_SUPPORT_V1
namespace torch_tidy_v1 {

using c10::IValue;
using c10::TypeKind;
using c10::TypePtr;

struct Access {
  template <typename T>
  static T wrap(const IValue& value) {
    T result;
    result.self_ = decltype(result.self_)(value.toObject());
    return result;
  }
  template <typename T>
  static IValue unwrap(const T& value) {
    return value.self_._ivalue();
  }
  template <typename T>
  static void check_members(Check& check) {
    T::check_members(check);
  }
};

// How a C++ type stands for a TorchScript one: whether it `fits` a type, how to
// `read` a value, and how to `write` one of a type that it fits.
template <typename T>
struct Binding;

struct AnyDefault {};

struct Parameter {
  Parameter(const char* text) : name(text) {}
  Parameter(const char* text, AnyDefault) : name(text), has_default(true) {}
  Parameter(const char* text, IValue fallback)
      : name(text), has_default(true), value(std::move(fallback)) {}

  bool fits(const c10::Argument& actual) const {
    const auto& fallback = actual.default_value();
    return actual.name() == name && (!has_default || fallback) &&
           (!value || *value == *fallback);
  }

  const char* name;
  bool has_default = false;
  std::optional<IValue> value;
};

// Compares a generated class with a model, and collects every difference.
class Check {
 public:
  template <typename T>
  static void require(const torch::jit::Object& self, const char* name) {
    Check check;
    check.members<T>(self.type());
    TORCH_CHECK(check.problems_.empty(), "the model does not match class ", name,
                "; load the model that it is for, or run 'torch-tidy model "
                "header' again:", check.problems_);
  }

  template <typename T>
  void members(const TypePtr& type) {
    std::pair<void (*)(Check&), const void*> pair(&Access::check_members<T>, type.get());
    if (std::find(seen_.begin(), seen_.end(), pair) != seen_.end()) return;
    seen_.push_back(pair);
    Place outer = at_;
    at_ = {type, at_.member.empty() ? "" : at_.member + ".", ""};
    pair.first(*this);
    at_ = outer;
  }

  template <typename T>
  void attribute(const char* name, const char* expected) {
    auto owner = at_.owner->cast<c10::ClassType>();
    compare<T>(name, expected, owner ? owner->findAttribute(name) : nullptr,
               owner && owner->hasConstant(name) ? "a constant" : "nothing");
  }

  template <typename T>
  void constant(const char* name, const char* expected) {
    auto owner = at_.owner->cast<c10::ClassType>();
    if (!owner || !owner->hasConstant(name)) return attribute<T>(name, expected);
    compare<T>(name, expected, owner->getConstant(name).type(), "");
  }

  template <typename Result, typename... Arguments>
  void method(const char* name, std::initializer_list<Parameter> parameters,
              const char* expected) {
    at_.member = at_.prefix + name;
    const c10::FunctionSchema* schema = find_schema(name);
    if (!schema) return report(expected, "nothing");
    const std::vector<c10::Argument>& actual = schema->arguments();
    size_t index = 1;  // After self.
    bool fits = actual.size() > parameters.size() &&
                (Binding<Arguments>::fits(actual[index++].type(), *this) && ...) &&
                Binding<Result>::fits(schema->returns().at(0).type(), *this);
    for (size_t i = 1; fits && i < actual.size(); ++i)
      fits = i <= parameters.size() ? parameters.begin()[i - 1].fits(actual[i])
                                    : actual[i].default_value().has_value();
    if (!fits) report(expected, describe(*schema));
  }

 private:
  template <typename T>
  void compare(const char* name, const char* expected, const TypePtr& actual,
               const char* instead) {
    at_.member = at_.prefix + name;
    if (!actual || !Binding<T>::fits(actual, *this))
      report(expected, actual ? actual->annotation_str() : instead);
  }

  const c10::FunctionSchema* find_schema(const char* name) const {
    if (auto owner = at_.owner->cast<c10::InterfaceType>()) return owner->getMethod(name);
    const auto* found = at_.owner->expectRef<c10::ClassType>().findMethod(name);
    return found ? &found->getSchema() : nullptr;
  }

  static std::string describe(const c10::FunctionSchema& schema) {
    std::string text;
    for (size_t i = 1; i < schema.arguments().size(); ++i) {
      const c10::Argument& each = schema.arguments()[i];
      text += c10::str(i > 1 ? ", " : "", each.name(), ": ", each.type()->annotation_str());
      if (each.default_value()) text += c10::str(" = ", *each.default_value());
    }
    return "(" + text + ") -> " + schema.returns().at(0).type()->annotation_str();
  }

  void report(const char* expected, const std::string& found) {
    problems_ += c10::str("\n  ", at_.member, ": expected ", expected, ", but found ", found);
  }

  struct Place {
    TypePtr owner;
    std::string prefix, member;
  } at_;
  std::vector<std::pair<void (*)(Check&), const void*>> seen_;
  std::string problems_;
};

// A module, a class or an interface.
template <typename T>
struct Binding {
  static bool fits(const TypePtr& type, Check& check) {
    bool is_object = type->kind() == TypeKind::ClassType || type->kind() == TypeKind::InterfaceType;
    if (is_object) check.members<T>(type);
    return is_object;
  }
  static T read(const IValue& value) { return Access::wrap<T>(value); }
  static IValue write(const T& value, const TypePtr&) { return Access::unwrap(value); }
};

template <typename T, TypeKind kind>
struct Simple {
  static bool fits(const TypePtr& type, Check&) { return type->kind() == kind; }
  static T read(IValue value) { return std::move(value).to<T>(); }
  static IValue write(const T& value, const TypePtr&) { return value; }
};
template <> struct Binding<torch::Tensor> : Simple<torch::Tensor, TypeKind::TensorType> {};
template <> struct Binding<int64_t> : Simple<int64_t, TypeKind::IntType> {};
template <> struct Binding<double> : Simple<double, TypeKind::FloatType> {};
template <> struct Binding<bool> : Simple<bool, TypeKind::BoolType> {};
template <> struct Binding<std::string> : Simple<std::string, TypeKind::StringType> {};
template <> struct Binding<c10::Scalar> : Simple<c10::Scalar, TypeKind::NumberType> {};
template <> struct Binding<c10::Device> : Simple<c10::Device, TypeKind::DeviceObjType> {};
template <> struct Binding<c10::complex<double>> : Simple<c10::complex<double>, TypeKind::ComplexType> {};

template <>
struct Binding<IValue> : Simple<IValue, TypeKind::AnyType> {
  static bool fits(const TypePtr&, Check&) { return true; }
};

template <>
struct Binding<std::monostate> {
  static bool fits(const TypePtr& type, Check&) { return type->kind() == TypeKind::NoneType; }
  static std::monostate read(const IValue&) { return {}; }
  static IValue write(std::monostate, const TypePtr&) { return {}; }
};

template <>
struct Binding<void> : Binding<std::monostate> {
  static void read(const IValue&) {}
};

template <typename... Parts>
bool fits_parts(const TypePtr& type, TypeKind kind, [[maybe_unused]] Check& check) {
  [[maybe_unused]] size_t index = 0;
  return type->kind() == kind && type->containedTypes().size() == sizeof...(Parts) &&
         (Binding<Parts>::fits(type->containedTypes()[index++], check) && ...);
}

template <typename T>
struct Binding<std::optional<T>> {
  static bool fits(const TypePtr& type, Check& check) {
    return fits_parts<T>(type, TypeKind::OptionalType, check);
  }
  static std::optional<T> read(IValue value) {
    if (value.isNone()) return std::nullopt;
    return Binding<T>::read(std::move(value));
  }
  static IValue write(const std::optional<T>& value, const TypePtr& type) {
    return value ? Binding<T>::write(*value, type->containedTypes().at(0)) : IValue();
  }
};

template <typename T>
struct Binding<std::vector<T>> {
  static bool fits(const TypePtr& type, Check& check) {
    return fits_parts<T>(type, TypeKind::ListType, check);
  }
  static std::vector<T> read(const IValue& value) {
    std::vector<T> items;
    items.reserve(value.toListRef().size());
    for (const IValue& item : value.toListRef()) items.push_back(Binding<T>::read(item));
    return items;
  }
  static IValue write(const std::vector<T>& items, const TypePtr& type) {
    const TypePtr& element = type->containedTypes().at(0);
    c10::impl::GenericList list(element);
    list.reserve(items.size());
    for (auto&& item : items) list.push_back(Binding<T>::write(item, element));
    return list;
  }
};

template <typename Key, typename T>
struct Binding<c10::Dict<Key, T>> : Simple<c10::Dict<Key, T>, TypeKind::DictType> {
  static bool fits(const TypePtr& type, Check& check) {
    return fits_parts<Key, T>(type, TypeKind::DictType, check);
  }
};

template <typename Key, typename T>
struct Binding<std::map<Key, T>> {
  static bool fits(const TypePtr& type, Check& check) {
    return fits_parts<Key, T>(type, TypeKind::DictType, check);
  }
  static std::map<Key, T> read(const IValue& value) {
    std::map<Key, T> items;
    for (const auto& item : value.toGenericDict())
      items.emplace(Binding<Key>::read(item.key()), Binding<T>::read(item.value()));
    return items;
  }
  static IValue write(const std::map<Key, T>& items, const TypePtr& type) {
    const TypePtr& held = type->containedTypes().at(1);
    c10::impl::GenericDict dict(type->containedTypes().at(0), held);
    for (const auto& item : items) dict.insert(item.first, Binding<T>::write(item.second, held));
    return dict;
  }
};

template <typename... Parts>
struct Binding<std::tuple<Parts...>> {
  static bool fits(const TypePtr& type, Check& check) {
    return fits_parts<Parts...>(type, TypeKind::TupleType, check);
  }
  template <typename Result = std::tuple<Parts...>>
  static Result read(const IValue& value) {
    return read_parts<Result>(value.toTupleRef(), std::index_sequence_for<Parts...>());
  }
  template <typename Result, size_t... index>
  static Result read_parts([[maybe_unused]] const c10::ivalue::Tuple& tuple,
                           std::index_sequence<index...>) {
    return Result{Binding<Parts>::read(tuple.elements()[index])...};
  }
  static IValue write(const std::tuple<Parts...>& items, const TypePtr& type) {
    return std::apply([&](const Parts&... parts) { return write_parts(type, parts...); }, items);
  }
  static IValue write_parts(const TypePtr& type, const Parts&... parts) {
    [[maybe_unused]] size_t index = 0;
    std::vector<IValue> items;
    items.reserve(sizeof...(Parts));
    (items.push_back(Binding<Parts>::write(parts, type->containedTypes().at(index++))), ...);
    if (!type->expectRef<c10::TupleType>().schema()) return c10::ivalue::Tuple::create(std::move(items));
    return c10::ivalue::Tuple::createNamed(std::move(items), type->expect<c10::TupleType>());
  }
};

// PyTorch reorders the members of a Union, so each is found by its type.
template <typename... Options>
struct Binding<std::variant<Options...>> {
  using Variant = std::variant<Options...>;
  static bool fits(const TypePtr& type, Check&) {
    return type->kind() == TypeKind::UnionType &&
           type->containedTypes().size() == sizeof...(Options) && (find<Options>(type) && ...);
  }
  static Variant read(const IValue& value) {
    std::optional<Variant> result;
    Check check;
    TypePtr type = value.type();
    auto attempt = [&](auto* option) {
      using Option = std::remove_pointer_t<decltype(option)>;
      if (Binding<Option>::fits(type, check))
        result.emplace(std::in_place_type<Option>, Binding<Option>::read(value));
    };
    (attempt(static_cast<Options*>(nullptr)), ...);
    return std::move(result).value();
  }
  static IValue write(const Variant& value, const TypePtr& type) {
    return std::visit([&](const auto& held) {
      using Option = std::decay_t<decltype(held)>;
      return Binding<Option>::write(held, find<Option>(type));
    }, value);
  }
  template <typename Option>
  static TypePtr find(const TypePtr& type) {
    Check check;
    for (const TypePtr& each : type->containedTypes())
      if (Binding<Option>::fits(each, check)) return each;
    return nullptr;
  }
};

template <typename T, auto... fields>
struct NamedTuple {
  using Tuple = Binding<std::tuple<std::decay_t<decltype(std::declval<T>().*fields)>...>>;
  static bool fits(const TypePtr& type, Check& check) {
    if (!Tuple::fits(type, check)) return false;
    const auto& schema = type->expectRef<c10::TupleType>().schema();
    const auto& names = Binding<T>::names;
    return schema && std::equal(names.begin(), names.end(), schema->arguments().begin(),
                                [](const char* name, auto& field) { return field.name() == name; });
  }
  static T read(const IValue& value) { return Tuple::template read<T>(value); }
  static IValue write([[maybe_unused]] const T& value, const TypePtr& type) {
    return Tuple::write_parts(type, value.*fields...);
  }
};

template <typename T>
struct Enum {
  static bool fits(const TypePtr& type, Check&) {
    const auto& names = Binding<T>::names;
    return type->kind() == TypeKind::EnumType &&
           std::all_of(names.begin(), names.end(), [&](auto name) { return find(name, type); });
  }
  static T read(const IValue& value) {
    const auto& names = Binding<T>::names;
    std::string name = value.toEnumHolder()->name();
    auto found = std::find(names.begin(), names.end(), name);
    TORCH_CHECK(found != names.end(), "the generated header has no enumerator for ", name);
    return static_cast<T>(found - names.begin());
  }
  static IValue write(T value, const TypePtr& type) {
    const c10::EnumNameValue* found = find(Binding<T>::names.at(static_cast<size_t>(value)), type);
    return IValue(c10::make_intrusive<c10::ivalue::EnumHolder>(
        type->expect<c10::EnumType>(), found->first, found->second));
  }
  static const c10::EnumNameValue* find(const char* name, const TypePtr& type) {
    for (const c10::EnumNameValue& each : type->expectRef<c10::EnumType>().enumNamesValues())
      if (each.first == name) return &each;
    return nullptr;
  }
};

// Whether every value of T has the one TorchScript type that T was checked against.
template <typename T>
inline constexpr bool is_exact =
    std::is_arithmetic_v<T> || std::is_same_v<T, torch::Tensor> || std::is_same_v<T, std::string>;
template <typename T> inline constexpr bool is_exact<std::optional<T>> = is_exact<T>;
template <typename T> inline constexpr bool is_exact<std::vector<T>> = is_exact<T>;
template <typename... T> inline constexpr bool is_exact<std::tuple<T...>> = (is_exact<T> && ...);
template <typename Key, typename T> inline constexpr bool is_exact<c10::Dict<Key, T>> = true;

template <typename Result, typename... Arguments>
Result call(const torch::jit::Object& self, const std::string& name, const Arguments&... arguments) {
  torch::jit::Method method = self.get_method(name);
  const std::vector<c10::Argument>& parameters = method.function().getSchema().arguments();
  auto next = parameters.begin() + 1;  // After self, which libtorch adds.
  std::vector<IValue> stack;
  stack.reserve(parameters.size() + 4);  // The interpreter works on it too.
  (stack.push_back(Binding<Arguments>::write(arguments, next++->type())), ...);
  for (; next != parameters.end(); ++next) stack.push_back(next->default_value().value());
  // Unlike operator(), run() does not check the arguments' types again.
  if constexpr ((is_exact<Arguments> && ...)) {
    method.run(stack);
    return Binding<Result>::read(std::move(stack.front()));
  } else {
    return Binding<Result>::read(method(std::move(stack)));
  }
}

template <typename T>
T get(const torch::jit::Object& self, const std::string& name) {
  return Binding<T>::read(self.attr(name));
}

template <typename T>
void set(torch::jit::Object& self, const std::string& name, const T& value) {
  self.setattr(name, Binding<T>::write(value, self.type()->getAttribute(name)));
}

}  // namespace torch_tidy_v1
#endif

inline Released::Encoder::Encoder(torch::jit::Module self) : self_(std::move(self)) {
  torch_tidy_v1::Check::require<Encoder>(self_, "Released::Encoder");
}
inline void Released::Encoder::check_members([[maybe_unused]] torch_tidy_v1::Check& check) {
  check.method<torch::Tensor, torch::Tensor>(
      "forward", {"x"},
      "(x: Tensor) -> Tensor");
  check.attribute<int64_t>("stride", "int");
}
inline auto Released::Encoder::forward(const torch::Tensor& x) const -> torch::Tensor {
  return torch_tidy_v1::call<torch::Tensor>(self_, "forward", x);
}
inline auto Released::Encoder::stride() const -> int64_t {
  return torch_tidy_v1::get<int64_t>(self_, "stride");
}
inline void Released::Encoder::set_stride(int64_t value) {
  torch_tidy_v1::set(self_, "stride", value);
}

inline Released::Released(torch::jit::Module self) : self_(std::move(self)) {
  torch_tidy_v1::Check::require<Released>(self_, "Released");
}
inline void Released::check_members([[maybe_unused]] torch_tidy_v1::Check& check) {
  check.method<std::tuple<torch::Tensor, torch::Tensor>, torch::Tensor, double>(
      "forward", {"wave", {"gain", 1.0}},
      "(wave: Tensor, gain: float = 1.) -> Tuple[Tensor, Tensor]");
  check.method<torch::Tensor, torch::Tensor, std::vector<int64_t>>(
      "pad", {"wave", {"sizes", torch_tidy_v1::AnyDefault()}},
      "(wave: Tensor, sizes: List[int] = [1, 2]) -> Tensor");
  check.method<void>(
      "reset", {},
      "() -> None");
  check.method<c10::Dict<std::string, torch::Tensor>, torch::Tensor>(
      "scores", {"wave"},
      "(wave: Tensor) -> Dict[str, Tensor]");
  check.attribute<std::optional<torch::Tensor>>("cache", "Optional[Tensor]");
  check.attribute<std::vector<int64_t>>("history", "List[int]");
  check.attribute<std::string>("name", "str");
  check.attribute<int64_t>("rate", "int");
  check.attribute<double>("unused", "float");
  check.constant<Encoder>("encoder", "__torch__.Encoder");
}
inline auto Released::forward(
    const torch::Tensor& wave,
    double gain) const -> std::tuple<torch::Tensor, torch::Tensor> {
  return torch_tidy_v1::call<std::tuple<torch::Tensor, torch::Tensor>>(self_, "forward", wave, gain);
}
inline auto Released::pad(const torch::Tensor& wave) const -> torch::Tensor {
  return torch_tidy_v1::call<torch::Tensor>(self_, "pad", wave);
}
inline auto Released::pad(
    const torch::Tensor& wave,
    const std::vector<int64_t>& sizes) const -> torch::Tensor {
  return torch_tidy_v1::call<torch::Tensor>(self_, "pad", wave, sizes);
}
inline auto Released::reset() const -> void {
  return torch_tidy_v1::call<void>(self_, "reset");
}
inline auto Released::scores(
    const torch::Tensor& wave) const -> c10::Dict<std::string, torch::Tensor> {
  return torch_tidy_v1::call<c10::Dict<std::string, torch::Tensor>>(self_, "scores", wave);
}
inline auto Released::cache() const -> std::optional<torch::Tensor> {
  return torch_tidy_v1::get<std::optional<torch::Tensor>>(self_, "cache");
}
inline void Released::set_cache(const std::optional<torch::Tensor>& value) {
  torch_tidy_v1::set(self_, "cache", value);
}
inline auto Released::history() const -> std::vector<int64_t> {
  return torch_tidy_v1::get<std::vector<int64_t>>(self_, "history");
}
inline void Released::set_history(const std::vector<int64_t>& value) {
  torch_tidy_v1::set(self_, "history", value);
}
inline auto Released::name() const -> std::string {
  return torch_tidy_v1::get<std::string>(self_, "name");
}
inline void Released::set_name(const std::string& value) {
  torch_tidy_v1::set(self_, "name", value);
}
inline auto Released::rate() const -> int64_t {
  return torch_tidy_v1::get<int64_t>(self_, "rate");
}
inline void Released::set_rate(int64_t value) {
  torch_tidy_v1::set(self_, "rate", value);
}
inline auto Released::unused() const -> double {
  return torch_tidy_v1::get<double>(self_, "unused");
}
inline void Released::set_unused(double value) {
  torch_tidy_v1::set(self_, "unused", value);
}
inline auto Released::encoder() const -> Encoder {
  return torch_tidy_v1::get<Encoder>(self_, "encoder");
}

// NOLINTEND
