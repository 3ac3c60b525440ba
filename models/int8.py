"""Layers with int8 matrix products, which are four to ten times as fast on x86 processors."""

import warnings

import torch
from torch import Tensor, nn

State = tuple[Tensor, Tensor]  # Of an LSTM.


def is_supported() -> bool:
    """Other processors, and a PyTorch without these operators, keep float32."""
    return torch.backends.quantized.engine in ("x86", "fbgemm") and hasattr(torch.ops.quantized, "linear_dynamic")


def quantise(network: nn.Module) -> None:
    """Swap the layers in place. The network can then no longer be trained or saved."""
    for name, layer in list(network.named_children()):
        if isinstance(layer, nn.Linear):
            setattr(network, name, Linear(layer.weight, layer.bias))
        elif isinstance(layer, nn.LSTM):
            setattr(network, name, _Lstm(layer))


class Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        scales = weight.abs().amax(1).clamp(min=1e-8).double() / 127
        with warnings.catch_warnings(action="ignore"):  # Deprecated, but nothing newer is as fast without VNNI.
            rounded = torch.quantize_per_channel(weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, bias)

    def forward(self, inputs: Tensor) -> Tensor:
        # Inputs get seven bits, since eight would overflow the 16-bit sums of processors without VNNI.
        outputs: Tensor = torch.ops.quantized.linear_dynamic(inputs, self._packed, True)
        return outputs


class RowLinear(Linear):
    """Each row of input is scaled by itself first. In a BERT, a few rows are thirty times the size of the rest."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__(weight)
        self._bias = bias

    def forward(self, inputs: Tensor) -> Tensor:
        sizes = inputs.abs().amax(-1, keepdim=True)
        return torch.addcmul(self._bias, super().forward(inputs / sizes), sizes)


class _Lstm(nn.Module):
    """One batch-first layer. tanh(x) is taken as 2 sigmoid(2x) - 1, so that one fast pass gives all four gates."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.hidden_size = lstm.hidden_size
        from_input, from_hidden, *biases = lstm.parameters()
        doubled = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(lstm.hidden_size)
        self._input = Linear(from_input * doubled[:, None], (biases[0] + biases[1]) * doubled).forward
        self._hidden = Linear(from_hidden * doubled[:, None]).forward

    def forward(self, inputs: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        hidden, cell = state or 2 * (inputs.new_zeros(1, len(inputs), self.hidden_size),)
        outputs = []
        for gates in self._input(inputs).unbind(1):
            keep_new, keep_old, new, show = self._hidden(hidden).add_(gates).sigmoid_().chunk(4, 2)
            cell = (keep_old * cell).sub_(keep_new).addcmul_(keep_new, new, value=2)
            hidden = torch.addcmul(-show, show, (cell + cell).sigmoid_(), value=2)
            outputs.append(hidden)
        return torch.cat(outputs).transpose(0, 1), (hidden, cell)
