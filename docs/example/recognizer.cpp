// Speech recognition with an exported model.
#include <torch/script.h>

class Recognizer {
public:
  explicit Recognizer(const std::string &path) : model_(torch::jit::load(path)) {
    sample_rate_ = model_.attr("sample_rate").toInt();
    blank_id_ = model_.attr("blank_id").toInt();
  }

  torch::Tensor transcribe(const torch::Tensor &wave) {
    torch::Tensor lengths = torch::tensor({wave.size(1)});
    torch::Tensor logits = model_.forward({wave, lengths}).toTensor();
    torch::Tensor tokens = logits.argmax(-1);
    return tokens.masked_select(tokens != blank_id_);
  }

  void start_utterance() { model_.run_method("reset_states"); }

  std::string language() {
    // Newer exports have this method. The probe keeps older ones from it.
    if (model_.find_method("language"))
      return model_.run_method("language").toStringRef();
    return "en";
  }

private:
  torch::jit::Module model_;
  int64_t sample_rate_;
  int64_t blank_id_;
};
