"""DINOv2's small vision transformer."""

from pathlib import Path

from torch import Tensor
from torchvision.transforms.functional import normalize
from transformers import Dinov2Config, Dinov2Model, logging
from transformers.image_utils import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from mvad_names.models.device import device
from mvad_names.models.state import read_state


class Dinov2:
    def __init__(self, path: Path) -> None:
        """Built from the one file whose hash `models` records."""
        logging.disable_progress_bar()
        small = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
        self._network = Dinov2Model.from_pretrained(None, config=small, state_dict=read_state(path)).to(device())

    def __call__(self, images: Tensor) -> Tensor:
        """RGB from 0 to 255, (n, height, width, 3), to tokens, (n, 1 + patches, 384).

        The sides are multiples of 14. The class token is first, and the patches follow row by row.
        """
        pixels = normalize(images.permute(0, 3, 1, 2) / 255, IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
        return self._network(pixels).last_hidden_state
