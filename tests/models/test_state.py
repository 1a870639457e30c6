"""State dicts as torch itself writes them, in each of its formats."""

import argparse
import pathlib
import random
from importlib.metadata import distribution

import pytest
import torch
from safetensors.torch import save_file

from mvad_names.errors import UserError
from mvad_names.models.state import as_safetensors, read_state

FORMATS = pytest.mark.parametrize("zipped", [False, True], ids=["legacy", "zip"])
SHARED = torch.arange(24.0).view(4, 6)
STATE = {
    "whole": SHARED,
    "turned": SHARED.T,
    "part": SHARED[1:3, ::2],
    "parameter": torch.nn.Parameter(torch.ones(2)),
    "count": torch.tensor(7),
    "half": torch.tensor([0.5, -2]).half(),
    "none": torch.zeros(0, 3),
}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("mvad_names.models.state.user_cache_path", lambda _: tmp_path / "cache")


def saved(value, folder, zipped):
    torch.save(value, path := folder / "weights.pt", _use_new_zipfile_serialization=zipped)
    return path


def as_lists(state):
    return {name: value.tolist() for name, value in state.items()}


@FORMATS
@pytest.mark.parametrize(
    "wrap",
    [dict, lambda state: {"state_dict": state, "epoch": 3}, lambda state: {f"module.{k}": v for k, v in state.items()}],
    ids=["plain", "checkpoint", "DataParallel"],
)
def test_every_tensor_comes_back(tmp_path, zipped, wrap):
    assert as_lists(read_state(saved(wrap(STATE), tmp_path, zipped))) == as_lists(STATE)


def test_the_published_mtcnn_is_read_as_torch_would_read_it():
    path = distribution("facenet-pytorch").locate_file("facenet_pytorch/data/rnet.pt")
    assert as_lists(read_state(path)) == as_lists(torch.load(path, weights_only=False))


def test_a_file_is_unpickled_once_and_safetensors_never(tmp_path, monkeypatch):
    copy = as_safetensors(path := saved(STATE, tmp_path, zipped=False))
    monkeypatch.delattr("mvad_names.models.state.read_legacy")
    assert as_lists(read_state(path)) == as_lists(STATE)
    assert as_safetensors(copy) == copy


def test_a_checkpoint_that_holds_a_posix_path_opens_where_none_can_be_made(tmp_path, monkeypatch):
    checkpoint = {"model": {"w": torch.zeros(1)}, "model_ema": {"w": torch.ones(1)}}
    path = saved(checkpoint | {"args": argparse.Namespace(out=pathlib.PosixPath("runs"))}, tmp_path, zipped=True)

    def as_on_windows(cls, *parts):
        assert parts != ("runs",), "cannot instantiate 'PosixPath' on your system"
        return object.__new__(cls)

    monkeypatch.setattr(pathlib.PosixPath, "__new__", as_on_windows)
    assert as_lists(read_state(path)) == {"w": [1]}


@FORMATS
def test_code_in_a_file_is_named_and_not_run(tmp_path, zipped):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    with pytest.raises(UserError, match=r"cannot be read as a PyTorch state dict: .*io\.open"):
        read_state(saved({"weight": Touch()}, tmp_path, zipped))
    assert not (tmp_path / "ran").exists()


@FORMATS
def test_a_file_cut_anywhere_is_refused(tmp_path, zipped):
    whole = (path := saved(STATE, tmp_path, zipped)).read_bytes()
    for length in [0, len(whole) - 1, *random.Random(0).sample(range(len(whole)), 40)]:
        path.write_bytes(whole[:length])
        with pytest.raises(UserError, match="cannot be read as a PyTorch state dict"):
            read_state(path)


def test_a_tensor_that_reaches_outside_its_storage_is_refused(tmp_path):
    whole = (path := saved({"w": torch.zeros(77)}, tmp_path, zipped=False)).read_bytes()
    assert whole.count(b"KM\x85") == 1  # the shape, (77,)
    path.write_bytes(whole.replace(b"KM\x85", b"K\xff\x85"))
    with pytest.raises(UserError, match="cannot be read"):
        read_state(path)


def test_truncated_safetensors_and_a_file_without_tensors_are_told_apart(tmp_path):
    save_file({"w": torch.ones(100)}, path := tmp_path / "w.safetensors")
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(UserError, match="is damaged"):
        read_state(path)
    with pytest.raises(UserError, match="holds no state dict"):
        read_state(saved([1, 2], tmp_path, zipped=False))
