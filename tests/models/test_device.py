import numpy as np
import pytest
import torch

from mvad_names.errors import UserError, loading, one_line_errors
from mvad_names.models.device import device, gpu_names, in_batches

FULL = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB."),
    torch.AcceleratorError("CUDA error: out of memory"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    RuntimeError("MPS backend out of memory (MPS allocated: 8.00 GB)"),
]


def doubling_at_most(limit, sizes, error):
    def double(rows):
        if len(rows) > limit:
            raise error
        sizes.append(len(rows))
        return rows * 2

    return double


@pytest.mark.parametrize("error", FULL)
def test_the_batch_shrinks_when_memory_runs_out_and_no_row_is_lost(error):
    sizes = []
    assert in_batches(doubling_at_most(3, sizes, error), np.arange(8), 8).tolist() == list(range(0, 16, 2))
    assert sizes == [2, 2, 2, 2]


def test_another_error_is_not_taken_for_a_lack_of_memory():
    with pytest.raises(RuntimeError, match="shapes"):
        in_batches(doubling_at_most(3, [], RuntimeError("shapes cannot be multiplied")), np.arange(8), 8)


@pytest.mark.parametrize("error", FULL)
def test_no_room_for_one_row_or_for_the_weights_gets_one_line(error):
    with pytest.raises(SystemExit, match="MVAD_NAMES_DEVICE=cpu"), one_line_errors():
        in_batches(doubling_at_most(0, [], error), np.arange(8), 8)
    with pytest.raises(SystemExit, match="Memory ran out"), one_line_errors(), loading("A model"):
        raise error


def test_the_cpus_own_words_for_a_lack_of_memory_are_known():
    with pytest.raises(SystemExit, match="Memory ran out"), one_line_errors():
        torch.empty(2**60, dtype=torch.uint8)


@pytest.mark.parametrize(
    ("named", "cuda", "mps", "expected"),
    [
        ("", 2, False, ["cuda:0", "cuda:1"]),
        ("cuda", 2, False, ["cuda:0", "cuda:1"]),
        ("cuda:1", 2, False, ["cuda:1"]),
        ("", 0, True, ["mps"]),
        ("", 0, False, []),
    ],
)
def test_every_gpu_is_used_unless_one_is_named(monkeypatch, named, cuda, mps, expected):
    monkeypatch.setenv("MVAD_NAMES_DEVICE", named)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert gpu_names() == expected


def test_an_unknown_device_is_named(monkeypatch):
    monkeypatch.setenv("MVAD_NAMES_DEVICE", "abacus")
    with pytest.raises(UserError, match="'abacus'"):
        device.__wrapped__()


def test_a_gpu_that_is_full_or_too_old_gives_way_to_the_cpu(monkeypatch, capsys):
    def fail(*_, device):
        raise RuntimeError(f"{device}: no kernel image is available\nPages of advice")

    monkeypatch.delenv("MVAD_NAMES_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", fail)
    assert device.__wrapped__().type == "cpu"
    assert "(cuda:0: no kernel image is available)" in capsys.readouterr().err
