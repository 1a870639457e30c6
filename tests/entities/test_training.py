import pytest
import torch

from mvad_names.entities import stored, training
from mvad_names.errors import UserError
from mvad_names.params.entities import Schedule


def train(checkpoint, stop_at=None, scale=1.0):
    """Returns the weights and the batches that were seen."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))
    inputs, batches = scale * torch.randn(10, 3), []

    def loss(batch):
        if len(batches) == stop_at:
            raise KeyboardInterrupt
        batches.append(batch)
        return (model(inputs[batch].to(model[0].weight.device)) - 1).square().mean()

    training.fit(model, loss, 10, Schedule(steps=10, batch_size=4, learning_rate=0.1), 0, checkpoint, paces={"0.": 0.5})
    return torch.nn.utils.parameters_to_vector(model.parameters()).tolist(), batches


def test_an_interrupted_run_goes_on_and_ends_with_the_same_weights(tmp_path, monkeypatch):
    weights, batches = train(tmp_path / "whole")
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "CHECKPOINT_SHARE", float("inf"))
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken", stop_at=6)
    assert train(tmp_path / "broken") == (weights, batches[6:])
    assert train(tmp_path / "broken") == (weights, [])


def test_a_damaged_checkpoint_starts_over_and_each_example_comes_once_an_epoch(tmp_path):
    (tmp_path / "damaged").write_bytes(b"half a file")
    _, batches = train(tmp_path / "damaged")
    assert sorted(number for batch in batches for number in batch) == sorted(4 * list(range(10)))


def test_checkpoints_outlive_a_failure_but_not_a_change_of_inputs_or_a_success(tmp_path):
    with pytest.raises(KeyboardInterrupt), training.checkpoints(tmp_path, "old") as old:
        old.mkdir()
        raise KeyboardInterrupt
    assert old.exists()
    with training.checkpoints(tmp_path, "new") as new:
        new.mkdir()
    assert not any(tmp_path.iterdir())


def test_divergence_stops_the_run(tmp_path):
    with pytest.raises(UserError, match="learning_rate"):
        train(tmp_path / "run", scale=1e30)


def test_weights_of_another_format_are_refused(tmp_path, monkeypatch):
    stored.save_tensors(tmp_path / "model", {"weight": torch.ones(1)})
    monkeypatch.setattr(stored, "FORMAT", 2)
    with pytest.raises(UserError, match="another version"):
        stored.load_tensors(tmp_path / "model")
