"""Silero VAD, with the weights in its package. The package's own loaders need TorchScript or ONNX Runtime."""

from importlib.metadata import distribution
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from mvad_names.models.state import read_state

CHUNK, CONTEXT = 512, 64  # samples at 16 kHz: those that it judges at a time, and those before that it also sees
HOP = 128
STRIDES = {"conv1": 1, "conv2": 2, "conv3": 2, "conv4": 1}

Memory = tuple[Tensor, Tensor] | None


class Silero:
    def __init__(self) -> None:
        file = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k.safetensors")
        self._state, self._lstm = read_state(Path(str(file))), nn.LSTM(128, 128)
        self._lstm.load_state_dict({key: self._state[f"lstm_cell.{key[:-3]}"] for key in self._lstm.state_dict()})

    @torch.inference_mode()
    def __call__(self, samples: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """For `CONTEXT` samples and some whole chunks, each chunk's chance of speech, and the memory to go on with."""
        chunks = functional.pad(samples.unfold(0, CONTEXT + CHUNK, CHUNK)[:, None], (0, CONTEXT), "reflect")
        x = torch.hypot(*functional.conv1d(chunks, self._state["stft_conv.weight"], stride=HOP).chunk(2, dim=1))
        for name, stride in STRIDES.items():
            x = self._convolve(name, x, stride, padding=1).relu()
        x, memory = self._lstm(x.flatten(1), memory)
        return self._convolve("final_conv", x.relu()[..., None]).sigmoid().flatten(), memory

    def _convolve(self, name: str, x: Tensor, stride: int = 1, padding: int = 0) -> Tensor:
        return functional.conv1d(x, self._state[f"{name}.weight"], self._state[f"{name}.bias"], stride, padding)
