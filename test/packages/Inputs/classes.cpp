// The generated classes, with libtorch's own tests of inputs off.
#include "exported.h"
#include "several.h"
#include "tagger.h"

#include <iostream>

static void show(const std::function<void()> &call) {
  try {
    call();
    std::cout << "runs\n";
  } catch (const c10::Error &error) {
    std::cout << error.msg() << "\n";
  }
}

int main() {
  Tagger tagger("tagger.pt2");
  auto features = torch::rand({4, 8}), spare = torch::ones({2}), lengths = torch::arange(4);
  Tagger::Outputs outputs = tagger.forward(features, spare, lengths);
  std::cout << outputs.scores.sizes() << " " << outputs.next.sum().item<int64_t>() << "\n";
  std::cout << outputs.scores.equal(tagger.unwrap().run({features, spare, lengths})[0])
            << outputs.scores.equal(Several::Tagger("several.pt2").forward(features, spare, lengths).scores) << "\n";

  // The class of the exported program has Python's names, and loads the package.
  Exported model("tagger.pt2");
  show([&] { model.forward(features.slice(0, 0, 1), spare, lengths.slice(0, 0, 1)); });
  show([&] { model.forward(features.to(torch::kDouble), spare, lengths); });
  show([&] { model.forward(features.unsqueeze(0), spare, lengths); });
  show([&] { model.forward(torch::rand({4, 9}), spare, lengths); });
  show([&] { model.forward(torch::rand({17, 8}), spare, torch::arange(17)); });
  show([&] { model.forward(features, spare, torch::arange(3)); });
  show([&] { model.forward(torch::rand({4, 16}).slice(1, 0, 8), spare, lengths); });
  show([&] { model.forward(features, {}, lengths); });
  show([&] { model.forward(features.to(torch::kMeta), spare, lengths); });
}
