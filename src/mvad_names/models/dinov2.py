"""DINOv2's small vision transformer, run straight from the Hub's safetensors file.

`transformers` gives the same tokens, and the tests hold this to it, but importing it costs each worker many seconds.
"""

from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor

from mvad_names.models.device import device

PATCH, WIDTH = 14, 384
_LAYERS, _HEADS = 12, 6
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's


class Dinov2:
    def __init__(self, path: Path) -> None:
        self._state = load_file(path, str(device()))
        self._positions: dict[tuple[int, int], Tensor] = {}

    def __call__(self, images: Tensor) -> Tensor:
        """RGB from 0 to 255, (n, height, width, 3), to tokens, (n, 1 + patches, 384).

        The sides are multiples of 14. The class token is first, and the patches follow row by row.
        """
        mean, deviation = (torch.tensor(values, device=images.device) for values in (_MEAN, _DEVIATION))
        pixels = ((images / 255 - mean) / deviation).permute(0, 3, 1, 2)
        patches = F.conv2d(pixels, *self._pair("embeddings.patch_embeddings.projection"), stride=PATCH)
        first = self._state["embeddings.cls_token"].expand(len(images), -1, -1)
        x = torch.cat([first, patches.flatten(2).mT], 1) + self._position(patches.shape[2], patches.shape[3])
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self._attend(f"{layer}.attention", self._norm(f"{layer}.norm1", x))
            x.addcmul_(attended, self._state[f"{layer}.layer_scale1.lambda1"])
            hidden = F.gelu(F.linear(self._norm(f"{layer}.norm2", x), *self._pair(f"{layer}.mlp.fc1")))
            x.addcmul_(F.linear(hidden, *self._pair(f"{layer}.mlp.fc2")), self._state[f"{layer}.layer_scale2.lambda1"])
        return self._norm("layernorm", x)

    def _attend(self, name: str, x: Tensor) -> Tensor:
        query, key, value = (
            F.linear(x, *self._pair(f"{name}.attention.{part}")).unflatten(2, (_HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        heads = F.scaled_dot_product_attention(query, key, value)
        return F.linear(heads.transpose(1, 2).flatten(2), *self._pair(f"{name}.output.dense"))

    def _position(self, rows: int, columns: int) -> Tensor:
        """The position embeddings, learnt for 37x37 patches, resampled to this grid."""
        if (rows, columns) not in self._positions:
            learnt = self._state["embeddings.position_embeddings"]
            grid = F.interpolate(learnt[:, 1:].mT.unflatten(2, (37, 37)), (rows, columns), mode="bicubic")
            self._positions[rows, columns] = torch.cat([learnt[:, :1], grid.flatten(2).mT], 1)
        return self._positions[rows, columns]

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return F.layer_norm(x, [WIDTH], *self._pair(name), eps=1e-6)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._state[f"{name}.weight"], self._state[f"{name}.bias"]
