// net.cpp, moved about and reformatted, with one finding fixed and one copied.
#include <torch/torch.h>

struct Net : torch::nn::Module
{
    Net() { fc = register_module("fc", torch::nn::Linear(4, 2)); }
    torch::nn::Linear fc{nullptr};
};

float biasSum(Net &net) { return net.fc->bias.sum().item<float>(); }

float weightSum(Net& net)
{
    float first = net.named_parameters( )[ /* all of it */
        "fc.weight" ].sum().item<float>();
    return first + net.named_parameters()["fc.weight"].sum().item<float>();
}
