import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from mvad_names.errors import UserError
from mvad_names.faces.crops import Photo, portrait_crop
from mvad_names.faces.detect import Detector
from mvad_names.faces.embedders import face_embedder, face_weights
from mvad_names.models.arcface import align
from mvad_names.video.jpeg import decode

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the newer exporter needs a further package

# `arcface_dst` in InsightFace's face_align.py.
PUBLISHED = np.array(
    [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]
)


class Scale(nn.Module):
    def forward(self, pixels):
        return (pixels - 127.5) * (1 / 127.5)


def small_network():
    """The layers of InsightFace's IResNet."""
    torch.manual_seed(0)
    layers = [nn.Conv2d(3, 8, 3, 2, 1), nn.BatchNorm2d(8), nn.PReLU(8), nn.Conv2d(8, 4, 3, 4, 1), nn.BatchNorm2d(4)]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(4 * 14 * 14, 32), nn.BatchNorm1d(32)).eval()


def export(network, path, side=112):
    torch.onnx.export(network.eval(), (torch.zeros(1, 3, side, side),), path, dynamo=False)
    return path


@given(st.floats(-60, 60), st.floats(0.9, 1.6), st.floats(-10, 10))
def test_alignment_brings_the_landmarks_to_the_published_points(degrees, scale, shift):
    moved = cv2.transform(PUBLISHED[None], cv2.getRotationMatrix2D((56, 72), degrees, scale))[0] + [24 + shift, 8]
    x, y = np.meshgrid(np.arange(160), np.arange(160))
    aligned = align(np.dstack([x, y, x]).astype(np.uint8), moved)  # each pixel tells where it came from
    sources = [cv2.getRectSubPix(aligned, (1, 1), point, patchType=cv2.CV_32F)[0, 0, :2] for point in PUBLISHED]
    assert np.abs(sources - moved).max() < 0.6


def test_a_crops_stored_landmarks_bring_a_tilted_real_face_onto_the_published_points(shared_data, tmp_path):
    photo = np.pad(cv2.imread(str(shared_data / "orl/s1.png"))[:, :92], [(40, 40), (60, 60), (0, 0)], "edge")
    tilted = cv2.warpAffine(photo, cv2.getRotationMatrix2D((20, 60), 15, 2), (480, 400))
    cv2.imwrite(str(path := tmp_path / "tilted.png"), tilted)
    crop = portrait_crop(path)
    aligned = align(decode(crop.jpeg), np.reshape(crop.landmarks, (5, 2)))
    (face,) = Detector(112, 112).detect(Photo(aligned), 40)
    assert np.abs(face.landmarks - PUBLISHED).max() < 6


@pytest.mark.parametrize("scales_pixels", [False, True], ids=["as from PyTorch", "as from MXNet"])
def test_an_exported_network_gives_its_own_vectors_of_the_aligned_faces(tmp_path, scales_pixels):
    network = small_network()
    path = export(nn.Sequential(Scale(), network) if scales_pixels else network, tmp_path / "mon modèle.ONNX")
    crops = np.random.default_rng(0).integers(0, 256, (3, 160, 160, 3), np.uint8)
    faces = torch.tensor(crops[:, 30:142, 20:132]).permute(0, 3, 1, 2)
    weights = face_weights(path.name, path, on_demo=False)
    vectors = face_embedder(weights)(crops, np.stack([np.add(PUBLISHED, [20, 30])] * 3))
    assert weights.kind == "arcface"
    np.testing.assert_allclose(vectors, network(faces / 127.5 - 1).detach(), atol=1e-4)


def test_another_kind_of_network_and_a_damaged_file_are_refused(tmp_path):
    other = export(nn.Conv2d(3, 4, 3), tmp_path / "detector.onnx", side=64)
    with pytest.raises(UserError, match=r"not of the ArcFace kind: one input of \(n, 3, 112, 112\)"):
        face_weights(other.name, other, on_demo=False)
    half = export(small_network(), tmp_path / "half.onnx")
    half.write_bytes(half.read_bytes()[:5000])
    with pytest.raises(UserError, match="damaged"):
        face_weights(half.name, half, on_demo=False)
