import json

import pytest
import torch

from mvad_names.errors import UserError
from mvad_names.faces.embedders import face_weights
from mvad_names.files import sha256
from mvad_names.models import weights
from mvad_names.models.obtain import action_weights
from mvad_names.models.weights import Weights


@pytest.fixture
def release(server, tmp_path, monkeypatch):
    """Stands for the place where FaceNet is published, and has nothing yet."""
    monkeypatch.setattr(weights, "FACENET_RELEASE", server.url)
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    server.status = 404
    return server


def test_facenet_is_downloaded_to_where_facenet_pytorch_keeps_it(release, facenet_file, tmp_path, monkeypatch):
    monkeypatch.setitem(weights.FACENET_FILES, "vggface2", ("20180402-114759-vggface2.pt", sha256(facenet_file)))
    release.status, release.content = 200, facenet_file.read_bytes()
    assert face_weights("vggface2", None, on_demo=True) == Weights("vggface2", sha256(facenet_file))
    assert (tmp_path / "checkpoints" / "20180402-114759-vggface2.pt").exists()


def test_without_facenet_the_demo_goes_on_with_the_stand_in(release):
    assert face_weights("vggface2", None, on_demo=True).kind == "stand-in"


def test_without_facenet_real_footage_stops_and_says_where_the_file_goes(release, tmp_path):
    with pytest.raises(UserError) as caught:
        face_weights("casia-webface", None, on_demo=False)
    name = "20180408-102900-casia-webface.pt"
    assert f"from {release.url}/{name} and put it at {tmp_path / 'checkpoints' / name}" in str(caught.value)


def test_a_users_missing_file_stops_even_the_demo(tmp_path):
    with pytest.raises(UserError, match=r"no file .*vggface\. Set `embed\.weights`"):
        face_weights("vggface", tmp_path / "vggface", on_demo=True)
    with pytest.raises(UserError, match=r"no file .*c3d\. Set `actions\.encoder` .* http"):
        action_weights(tmp_path / "c3d")


def test_another_networks_file_is_refused(tmp_path):
    torch.save({"conv1.weight": torch.zeros(64, 3, 7, 7)}, path := tmp_path / "resnet.pt")
    with pytest.raises(UserError, match=r"not a state dict of .*InceptionResnetV1"):
        face_weights(str(path), path, on_demo=False)
    with pytest.raises(UserError, match=r"not C3D's state dict.*conv1\.weight"):
        action_weights(path)


def test_a_truncated_file_is_refused(facenet_file, tmp_path):
    (path := tmp_path / "half.pt").write_bytes(facenet_file.read_bytes()[:1_000_000])
    with pytest.raises(UserError, match="cannot be read"):
        face_weights(str(path), path, on_demo=False)


def test_weights_that_are_not_numbers_are_refused(reference_facenet, tmp_path):
    state = reference_facenet.state_dict() | {"last_bn.bias": torch.full([512], torch.nan)}
    torch.save(state, path := tmp_path / "diverged.pt")
    with pytest.raises(UserError, match="not numbers"):
        face_weights(str(path), path, on_demo=False)


def test_code_in_a_weights_file_is_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"conv1.weight": Touch()}, path := tmp_path / "c3d.pickle")
    with pytest.raises(UserError, match="cannot be read as a PyTorch state dict"):
        action_weights(path)
    assert not (tmp_path / "ran").exists()


def test_the_record_holds_no_path_and_notices_a_swapped_file(tmp_path):
    (path := tmp_path / "mine.pt").write_bytes(b"one")
    Weights("facenet", sha256(path), path).write(tmp_path / "face.json")
    assert json.loads((tmp_path / "face.json").read_text()) == {"kind": "facenet", "sha256": sha256(path)}
    recorded = Weights.read(tmp_path / "face.json", path)
    assert recorded.locate() == path
    path.write_bytes(b"two")
    with pytest.raises(UserError, match="not the file that was recorded"):
        recorded.locate()
