"""Still frames as DETR and MDETR take them."""

import io

import torch
from PIL import Image
from torch import Tensor
from torchvision.transforms import functional

MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]  # of ImageNet
MAX_ASPECT = 2  # a wider picture is scaled down, so that memory stays bounded


def pixels(jpeg: bytes, short_side: int) -> Tensor:
    """(3, height, width), normalised."""
    image = Image.open(io.BytesIO(jpeg)).convert("RGB")
    scale = min(short_side / min(image.size), MAX_ASPECT * short_side / max(image.size))
    width, height = (max(round(side * scale), 1) for side in image.size)
    resized = functional.pil_to_tensor(image.resize((width, height), Image.Resampling.BILINEAR))
    return functional.normalize(resized.to(torch.float32) / 255, MEAN, DEVIATION)
