// Writes files as C++ does, then says whether pickle_load reads each argument.

#include <fstream>
#include <iostream>
#include <iterator>
#include <torch/nn/modules/activation.h>
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adam.h>
#include <torch/serialize.h>

static void writeFiles() {
  namespace nn = torch::nn;
  torch::Tensor X = torch::zeros({2, 3});
  nn::Sequential Net(nn::Linear(nn::LinearOptions(8, 3).bias(false)),
                     nn::ReLU());
  torch::save(Net, "cpp-module.pt");
  torch::save(std::vector<torch::Tensor>{X, X.to(torch::kLong)}, "cpp-list.pt");
  torch::save(torch::optim::Adam(Net->parameters()), "cpp-optimizer.pt");

  c10::Dict<std::string, torch::Tensor> Named;
  Named.insert("x", X);
  std::vector<char> Bytes = torch::pickle_save(c10::ivalue::Tuple::create(
      Named, std::vector<int64_t>{1, 2}, std::vector<torch::Tensor>{X}));
  std::ofstream("cpp-pickle.pt", std::ios::binary)
      .write(Bytes.data(), Bytes.size());
}

int main(int Count, char **Arguments) {
  writeFiles();
  for (int I = 1; I < Count; ++I) {
    std::ifstream File(Arguments[I], std::ios::binary);
    try {
      torch::pickle_load({std::istreambuf_iterator<char>(File), {}});
      std::cout << Arguments[I] << " loads\n";
    } catch (const std::exception &Problem) {
      std::string Message = Problem.what();
      std::cout << Arguments[I] << " throws "
                << Message.substr(0, Message.find('\n')) << "\n";
    }
  }
}
