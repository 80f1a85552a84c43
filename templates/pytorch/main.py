"""Builds the extension in swiglu.cu, and checks it against PyTorch's own operators. Needs torch and ninja."""

from pathlib import Path

import torch
from torch.utils.cpp_extension import load

print("Building the extension. The first time takes a minute or two.")
extension = load("swiglu", [str(Path(__file__).parent / "swiglu.cu")], extra_cuda_cflags=["-O3", "-lineinfo"])


class SwiGLU(torch.autograd.Function):
    @staticmethod
    def forward(ctx, gate, value):
        ctx.save_for_backward(gate, value)
        return extension.forward(gate, value)

    @staticmethod
    def backward(ctx, grad):
        return tuple(extension.backward(grad, *ctx.saved_tensors))


def check(gate, value):
    inputs = (gate.requires_grad_(), value.requires_grad_())
    result = SwiGLU.apply(*inputs)
    expected = torch.nn.functional.silu(gate) * value
    torch.testing.assert_close(result, expected)
    grad = torch.randn_like(result)
    torch.testing.assert_close(torch.autograd.grad(result, inputs, grad), torch.autograd.grad(expected, inputs, grad))


torch.manual_seed(0)
# Sizes that no block divides, a transposed input, doubles, and an empty tensor.
check(torch.randn(1000, 4099, device="cuda"), torch.randn(1000, 4099, device="cuda"))
check(torch.randn(33, 7, device="cuda").t(), torch.randn(7, 33, device="cuda"))
check(torch.randn(5, device="cuda").double(), torch.randn(5, device="cuda").double())
check(torch.empty(0, device="cuda"), torch.empty(0, device="cuda"))
print("PASS: the values and the gradients match PyTorch's.")
