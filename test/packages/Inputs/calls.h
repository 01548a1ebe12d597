// What generated calls use. With RUN_CASES, main prints how each call ends, and
// how the same inputs fare in the generated class.
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#include <torch/types.h>

using Tensors = std::vector<at::Tensor>;

#ifndef RUN_CASES
using Loader = torch::inductor::AOTIModelPackageLoader;
#define CALL(name, model) Tensors name()
#define REMEMBER(inputs)
#else
#include "../../support/succeeds.h"
#include "several.h"

#include <iostream>
#include <map>

inline const Several several("several.pt2");
inline std::map<std::string, torch::inductor::AOTIModelPackageLoader *> loaded;

// To unpack the package for each call would take most of the time.
struct Loader {
  Loader(const char *, const char *name) : own(*loaded.at(name)) {}
  Tensors run(const Tensors &inputs) { return own.run(inputs); }
  auto get_runner() { return own.get_runner(); }
  torch::inductor::AOTIModelPackageLoader &own;
};

struct Call {
  Tensors (*raw)();
  std::function<Tensors(const Tensors &)> typed;
};
inline std::map<int, Call> calls;
inline Tensors remembered;
inline bool onlyRemembers = false;

template <typename Model> bool add(int line, const char *name, const Model &model, Tensors (*raw)()) {
  loaded[name] = &model.unwrap();
  calls[line] = {raw, [&](const Tensors &inputs) {
    auto [a, b, c] = model.forward(inputs.at(0), inputs.at(1), inputs.at(2));
    return Tensors{a, b, c};
  }};
  return true;
}

#define CALL(name, model)                                                      \
  Tensors name();                                                              \
  static bool name##Entry = add(__LINE__, #model, several.model(), name);      \
  Tensors name()
#define REMEMBER(inputs) remembered = inputs; if (onlyRemembers) return {}

inline void requireDoubled(const Tensors &outputs) {
  for (size_t index = 0; index < outputs.size(); ++index)
    TORCH_CHECK(outputs[index].flatten().equal(remembered[index].flatten() * 2));
}

int main() {
  c10::SetStackTraceFetcher([] { return std::string(); });
  for (auto &[line, call] : calls) {
    auto typed = [&call = call] {
      onlyRemembers = true;
      call.raw();
      return call.typed(remembered);
    };
    bool isRefused = !succeeds([&] {
      try {
        typed();
      } catch (const c10::Error &error) {
        if (std::string(error.msg()).find("'input") == 0) throw;
      } catch (const std::exception &) {
      }
    });
    bool isRight = succeeds([&call = call] { requireDoubled(call.raw()); });
    const char *inClass = isRefused ? " refused" : succeeds([&] { requireDoubled(typed()); }) ? " right" : " wrong";
    std::cout << line << (isRight ? " right" : " wrong") << inClass << std::endl;
  }
}
#endif

inline at::Tensor counting(at::IntArrayRef sizes) { return torch::randint(99, sizes, torch::kLong) + 1; }
inline Tensors runWith(Loader &loader, const Tensors &inputs) { return loader.run(inputs); }
