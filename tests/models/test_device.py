import numpy as np
import pytest
import torch

from mvad_names.errors import UserError
from mvad_names.models.device import device, in_batches


def doubling_at_most(limit, sizes):
    def double(rows):
        if len(rows) > limit:
            raise torch.OutOfMemoryError
        sizes.append(len(rows))
        return rows * 2

    return double


def test_the_batch_shrinks_when_memory_runs_out_and_no_row_is_lost():
    sizes = []
    assert in_batches(doubling_at_most(3, sizes), np.arange(8), 8).tolist() == list(range(0, 16, 2))
    assert sizes == [2, 2, 2, 2]


def test_no_room_for_one_row_gets_one_line():
    with pytest.raises(UserError, match="MVAD_NAMES_DEVICE=cpu"):
        in_batches(doubling_at_most(0, []), np.arange(8), 8)


def test_an_unknown_device_is_named(monkeypatch):
    monkeypatch.setenv("MVAD_NAMES_DEVICE", "abacus")
    with pytest.raises(UserError, match="'abacus'"):
        device.__wrapped__()


def test_a_gpu_that_is_full_or_too_old_gives_way_to_the_cpu(monkeypatch, capsys):
    def fail(*_, device):
        raise RuntimeError(f"{device}: no kernel image is available\nPages of advice")

    monkeypatch.delenv("MVAD_NAMES_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert device.__wrapped__().type == "cpu"
    assert "(cuda: no kernel image is available)" in capsys.readouterr().err
