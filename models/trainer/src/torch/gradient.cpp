// Gives a tensor a gradient rule that is written in Rust, which tch has no way to do.

#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/functions/utils.h>

namespace {

using at::Tensor;
using torch::autograd::variable_list;
using Rule = void (*)(Tensor* result, Tensor* gradient, Tensor* values, Tensor* scales);

struct Product : torch::autograd::Node {
    Rule rule;
    Tensor values, scales;

    variable_list apply(variable_list&& gradients) override {
        Tensor result = at::empty({gradients[0].size(0), values.size(0)}, gradients[0].options());
        rule(&result, &gradients[0], &values, &scales);
        return {result};
    }
};

}

extern "C" void eventlens_attach(const Tensor* output, const Tensor* input, const Tensor* values,
                                 const Tensor* scales, Rule rule) noexcept {
    if (!torch::autograd::compute_requires_grad(*input)) return;
    auto product = c10::make_intrusive<Product>();
    product->rule = rule;
    product->values = *values;
    product->scales = *scales;
    product->set_next_edges(torch::autograd::collect_next_edges(*input));
    torch::autograd::set_history(*output, product);
}
