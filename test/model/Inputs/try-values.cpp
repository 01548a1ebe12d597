// try-values MODEL LITE: offers values of many types to each method of rules.py's
// model, and prints what libtorch does as "use;method;type;accepted".
#include <torch/csrc/jit/mobile/import.h>
#include <torch/csrc/jit/mobile/module.h>
#include <torch/script.h>

#include "../../support/succeeds.h"

using c10::IValue;
using torch::Tensor;

template <typename Value> static IValue dictOf(Value Item) {
  c10::Dict<std::string, Value> Dict;
  Dict.insert("key", Item);
  return Dict;
}

static std::vector<IValue> plainValues() {
  Tensor One = torch::ones(1);
  std::vector<int64_t> Ints{1};
  auto Pair = std::make_tuple(int64_t{1}, 2.0);
  c10::impl::GenericDict Untyped(c10::StringType::get(), c10::AnyType::get());
  Untyped.insert("key", One);
  return {IValue(),
          One,
          1,
          1.5,
          c10::complex<double>(1, 2),
          true,
          "text",
          torch::Device("cpu"),
          torch::kFloat,
          Ints,
          std::vector<double>{},
          c10::List<bool>(),
          std::vector<std::string>{},
          std::vector<Tensor>{One},
          c10::List<c10::optional<Tensor>>(),
          c10::impl::GenericList(c10::AnyType::get()),
          c10::impl::GenericList(c10::NumberType::get()),
          std::vector<std::vector<int64_t>>{Ints},
          dictOf(One),
          dictOf(std::vector<Tensor>{One}),
          dictOf(c10::optional<Tensor>(One)),
          Untyped,
          c10::Dict<int64_t, Tensor>(),
          std::make_tuple(One),
          Pair,
          std::make_tuple(int64_t{1}, int64_t{2}),
          std::make_tuple(One, One),
          std::make_tuple(One, IValue()),
          std::make_tuple(Pair, Ints)};
}

static bool isEmptyDict(const IValue &Value) {
  return Value.isGenericDict() && Value.toGenericDict().empty();
}

template <typename Action>
static void report(const char *Use, const std::string &Method,
                   const IValue &Value, Action Try) {
  bool Accepted = true;
  try {
    Try();
  } catch (const c10::Error &) {
    Accepted = false;
  }
  std::cout << Use << ";" << Method << ";" << Value.type()->annotation_str()
            << ";" << Accepted << "\n";
}

int main(int, char **Arguments) {
  // Collecting a backtrace for each refusal would take most of the time.
  c10::SetStackTraceFetcher([] { return std::string(); });
  torch::jit::Module Model = torch::jit::load(Arguments[1]);
  torch::jit::mobile::Module Lite = torch::jit::_load_for_mobile(Arguments[2]);

  std::vector<IValue> Plain = plainValues();
  std::vector<IValue> Values = Model.forward({}).toTupleRef().elements().vec();
  Values.push_back(Model.attr("relu"));
  Values.push_back(c10::ivalue::Tuple::create(std::vector<IValue>{}));
  Values.insert(Values.end(), Plain.begin(), Plain.end());

  for (const torch::jit::Method &Method : Model.get_methods()) {
    const std::string &Name = Method.name();
    if (Name == "forward")
      continue;
    const auto &Schema = Method.function().getSchema();
    c10::TypePtr Declared = Schema.arguments()[1].type();
    bool CanBeAttribute = Declared->str().find("Any") == std::string::npos;
    if (CanBeAttribute)
      Model.type()->addAttribute(Name + "_slot", Declared);
    for (const IValue &Value : Values) {
      report(isEmptyDict(Value) ? "argument" : "filled", Name, Value,
             [&] { Method({Value}); });
      if (CanBeAttribute)
        report("attribute", Name, Value,
               [&] { Model.setattr(Name + "_slot", Value); });
    }
    // A tuple keeps the type that it is first asked for, so these are new.
    if (auto Own = Lite.find_method(Name))
      for (const IValue &Value : plainValues())
        report(isEmptyDict(Value) ? "lite" : "filled lite", Name, Value,
               [&] { TORCH_CHECK(succeeds([&] { (*Own)({Value}); })); });
  }
}
