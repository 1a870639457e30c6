import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from mvad_names.entities import training
from mvad_names.errors import UserError
from mvad_names.models import trained
from mvad_names.params.entities import Schedule


def train(checkpoint, scale=1.0):
    """Returns the weights and the batches that were seen."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))
    inputs, batches = scale * torch.randn(10, 3), []

    def loss(batch):
        batches.append(batch)
        return (model(inputs[batch].to(model[0].weight.device)) - 1).square().mean()

    training.fit(
        model, loss, 10, Schedule(steps=10, batch_size=4, learning_rate=0.1), 0, checkpoint, rate_factors={"0.": 0.5}
    )
    return torch.nn.utils.parameters_to_vector(model.parameters()).tolist(), batches


def train_until_killed(checkpoint):
    """Saves after each step, and gets `kill -9` half way through writing the seventh."""
    training.CHECKPOINT_SECONDS, training.CHECKPOINT_SHARE = 0, float("inf")
    save_file, written = trained.save_file, []

    def save_or_die(tensors, path, metadata):
        save_file(tensors, path, metadata)
        written.append(path)
        if len(written) == 7:
            os.truncate(path, os.path.getsize(path) // 2)
            os.kill(os.getpid(), signal.SIGKILL)

    trained.save_file = save_or_die
    train(checkpoint)


def test_a_killed_run_goes_on_and_ends_with_the_same_weights_and_a_finished_one_is_not_repeated(tmp_path):
    with subprocess.Popen([sys.executable, __file__, tmp_path / "killed"]) as process:
        weights, batches = train(tmp_path / "whole")
    assert process.returncode == -signal.SIGKILL
    assert train(tmp_path / "killed") == (weights, batches[6:])
    assert train(tmp_path / "killed") == (weights, [])


def test_a_damaged_checkpoint_starts_over_and_each_example_comes_once_an_epoch(tmp_path):
    (tmp_path / "damaged").write_bytes(b"half a file")
    _, batches = train(tmp_path / "damaged")
    assert sorted(number for batch in batches for number in batch) == sorted(4 * list(range(10)))


def test_divergence_stops_the_run(tmp_path):
    with pytest.raises(UserError, match="learning_rate"):
        train(tmp_path / "run", scale=1e30)


if __name__ == "__main__":
    train_until_killed(Path(sys.argv[1]))
