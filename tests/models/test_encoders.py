"""Each network gives what its reference implementation does."""

from functools import partial

import numpy as np
import pytest
import torch
from torch import nn

from mvad_names.faces.embedders import face_embedder, face_weights
from mvad_names.files import sha256
from mvad_names.models import c3d, facenet, int8
from mvad_names.models.device import in_batches
from mvad_names.models.encoders import image_encoder
from mvad_names.models.weights import dinov2_file


def pictures(count, height, width):
    """Blotches, which unlike noise survive pooling."""
    small = np.random.default_rng(0).integers(0, 256, (count, height // 2, width // 2, 3), np.uint8)[:, ::8, ::8]
    return small.repeat(16, axis=1).repeat(16, axis=2)[:, :height, :width].copy()


@pytest.mark.parametrize(("in_8_bits", "error"), [(False, 1e-3), (True, 0.25)])
def test_facenet_gives_facenet_pytorchs_vectors_in_any_batch(
    reference_facenet, facenet_file, monkeypatch, in_8_bits, error
):
    """The error is a share of the distance between two pictures."""
    from facenet_pytorch import fixed_image_standardization

    if not in_8_bits:
        monkeypatch.setattr(int8, "is_faster", lambda: False)
    faces = pictures(3, 160, 160)
    expected = reference_facenet(fixed_image_standardization(torch.tensor(faces).permute(0, 3, 1, 2).float())).numpy()
    encode = partial(in_batches, facenet.FaceNet(facenet_file), size=2)
    allowed = error * np.linalg.norm(expected[0] - expected[1])
    assert np.linalg.norm(encode(faces) - expected, axis=1).max() < allowed
    assert np.linalg.norm(encode(faces[1:2]) - expected[1]) < allowed


@pytest.mark.slow
def test_dinov2_from_its_weights_alone_is_the_hubs_model():
    from transformers import AutoModel

    images = pictures(2, 98, 126)
    scaled = (images / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    reference = AutoModel.from_pretrained("facebook/dinov2-small").requires_grad_(False)
    expected = reference(torch.tensor(scaled).float().permute(0, 3, 1, 2)).last_hidden_state
    np.testing.assert_allclose(image_encoder()(images), expected, atol=2e-3)


def test_the_stand_in_gives_a_vector_a_face_and_is_recorded_by_its_hash():
    weights = face_weights("stand-in", None, on_demo=False)
    assert weights.sha256 == sha256(dinov2_file())
    assert face_embedder(weights)(pictures(2, 160, 160), np.zeros((2, 5, 2))).shape == (2, 384)


def test_c3d_is_the_papers_network_on_bgr_less_the_mean(monkeypatch):
    """Section 3.3 of Tran et al. (2015), at a sixteenth of its width."""
    torch.manual_seed(0)
    layers, channels = {}, 3
    for number, (width, letters) in enumerate([(4, [""]), (8, [""]), (16, "ab"), (32, "ab"), (32, "ab")], 1):
        for letter in letters:
            layers |= {
                f"conv{number}{letter}": nn.Conv3d(channels, width, 3, padding=1),
                f"r{number}{letter}": nn.ReLU(),
            }
            channels = width
        layers[f"pool{number}"] = nn.MaxPool3d((1, 2, 2) if number == 1 else 2, padding=(0, number // 5, number // 5))
    layers |= {
        "flat": nn.Flatten(),
        "fc6": nn.Linear(512, 256),
        "r6": nn.ReLU(),
        "fc7": nn.Linear(256, 256),
        "r7": nn.ReLU(),
    }
    reference = nn.Sequential()
    for name, layer in layers.items():
        reference.add_module(name, layer.requires_grad_(False))
    state = reference.state_dict()
    monkeypatch.setattr(c3d, "read_state", lambda _: state)
    monkeypatch.setattr(c3d, "SHAPES", {name: state[f"{name}.weight"].shape for name in c3d.SHAPES})

    track = torch.tensor(pictures(16, 112, 112))
    red, green, blue = track.float().unbind(-1)
    expected = reference(torch.stack([blue - 90.25, green - 97.66, red - 101.41])[None])
    np.testing.assert_allclose(c3d.C3D(None)(track[None]), expected, atol=1e-5)
