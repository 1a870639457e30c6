"""FaceNet: facenet-pytorch's Inception-ResNet-v1, on weights from a file."""

from pathlib import Path

import torch
from facenet_pytorch import InceptionResnetV1, fixed_image_standardization
from facenet_pytorch.models.inception_resnet_v1 import BasicConv2d
from torch import Tensor, nn

from mvad_names.errors import UserError
from mvad_names.models.device import device, precision
from mvad_names.models.state import read_state


def read_facenet(path: Path) -> nn.Module:
    """On the CPU. Raises `UserError` unless the file holds this network. A classifier head in it is ignored."""
    state = read_state(path)
    with torch.device("meta"):  # no time goes into random values
        network = InceptionResnetV1().eval()
    shapes = {name: value.shape for name, value in network.state_dict().items() if value.is_floating_point()}
    if not all(name in state and state[name].shape == shape for name, shape in shapes.items()):
        raise UserError(f"{path} is not a state dict of facenet-pytorch's InceptionResnetV1.")
    if not all(state[name].sum().isfinite() for name in shapes):
        raise UserError(f"{path} is damaged: some of its weights are not numbers. Get the file again.")
    network.load_state_dict(state, strict=False, assign=True)
    return network


class FaceNet:
    def __init__(self, path: Path) -> None:
        network = read_facenet(path)
        # Folded batch norms and channels-last tensors give the same vectors sooner.
        for block in list(network.modules()):
            if isinstance(block, BasicConv2d):
                block.conv, block.bn = nn.utils.fuse_conv_bn_eval(block.conv, block.bn), nn.Identity()
                block.conv.weight.data = block.conv.weight.to(device(), memory_format=torch.channels_last)
        self._network = network.to(device(), precision())

    def __call__(self, faces: Tensor) -> Tensor:
        """RGB from 0 to 255, (n, 160, 160, 3), to unit vectors, (n, 512)."""
        pixels = fixed_image_standardization(faces.permute(0, 3, 1, 2).float())
        return self._network(pixels.to(precision())).float()
