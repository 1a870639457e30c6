"""Training the network on plain arrays, and asking it how well tracks fit verbs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from scipy.special import logsumexp
from tqdm import trange

from mvad_names.errors import UserError
from mvad_names.files import replacing
from mvad_names.models.device import device, in_batches
from mvad_names.naming.losses import BINARY, FOUR_TERMS, Comparisons, loss
from mvad_names.naming.network import Network
from mvad_names.naming.sampling import Rows, Sampler
from mvad_names.params.naming import TrainParams

Vectors = NDArray[np.float32]

FORMAT = 1
SHORTEST_EPOCH = 10
"""In steps. A hundred mentions need more than three updates an epoch to be learnt."""
SCALING_SAMPLE = 2000
FIT_LIMIT = 3.0
"""In nats: a verb may be wrongly parsed, or acted out of view."""


@dataclass(frozen=True)
class Matcher:
    network: Network
    known_verbs: Vectors
    """The vectors of the training verbs, and below their shares of the mentions."""
    shares: Vectors
    margin: float
    losses: Vectors
    """The loss at each step of training."""

    def distances(self, tracks: Vectors, verb_vectors: Vectors) -> Vectors:
        """The paper's p(t, v), (tracks, verbs): the lowest of a row is the verb that the track looks most like."""
        with _one_thread(), torch.inference_mode():
            verbs = self.network.verbs(_tensor(verb_vectors))
            return in_batches(lambda rows: self.network.distances(self.network.tracks(rows), verbs), tracks, 256)

    def score(self, tracks: Vectors, verb_vectors: Vectors, track: Rows, verb: Rows) -> tuple[Vectors, Vectors]:
        """For pairs of row numbers: the distance, and the log of how much likelier the track makes the verb.

        A track that is near every verb wins any contest of distances, and yet says nothing. The second discounts that.
        """
        distances = self.distances(tracks, np.concatenate([self.known_verbs, verb_vectors]))
        known, sharpness = len(self.known_verbs), np.float32(4 / self.margin)
        usual = logsumexp(-sharpness * distances[:, :known], axis=1, b=self.shares)
        asked = distances[track, known + verb]
        return asked, (-sharpness * asked - usual[track]).clip(-FIT_LIMIT, FIT_LIMIT)

    def save(self, path: Path) -> None:
        tensors = {f"network.{name}": value.cpu() for name, value in self.network.state_dict().items()}
        tensors |= {name: torch.from_numpy(getattr(self, name)) for name in ("known_verbs", "shares", "losses")}
        # One entry, because safetensors writes several in an order that changes from run to run.
        header = {"matcher": json.dumps({"format": FORMAT, "margin": self.margin})}
        with replacing(path) as scratch:
            scratch.write_bytes(save(tensors, header))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safe_open(path, "pt") as file:
                header = json.loads((file.metadata() or {}).get("matcher", "{}"))
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        except SafetensorError:
            raise UserError(f"{path} is damaged. Run `dvc repro -sf train`.") from None
        if header.get("format") != FORMAT:
            raise UserError(f"{path} is not a matcher of format {FORMAT}. Run `dvc repro -sf train`.")
        known_verbs, shares, losses = (tensors.pop(name).numpy() for name in ("known_verbs", "shares", "losses"))
        state = {name.removeprefix("network."): value for name, value in tensors.items()}
        network = Network(len(state["track_input.mean"]), known_verbs.shape[1], "classifier.bias" in state)
        network.load_state_dict(state)
        return cls(network.to(device()), known_verbs, shares, header["margin"], losses)


def train_matcher(
    tracks: Vectors,
    verbs: Rows,
    verb_vectors: Vectors,
    wrong: Vectors,
    params: TrainParams,
    rows: Rows | None = None,
    mentions: Rows | None = None,
) -> Matcher:
    """Learn that each track shows its verb, a row number of `verb_vectors`. `wrong` tracks hold no person.

    Given `rows`, the examples are `tracks[rows]`. Those with one number in `mentions` are tracks of one mention.
    """
    verbs, random = np.asarray(verbs), np.random.default_rng(params.seed)
    rows = np.arange(len(tracks)) if rows is None else rows
    known, counts = np.unique(verbs, return_counts=True)
    if len(known) < 2:
        raise ValueError("the matcher needs examples of two verbs or more")
    sampler = Sampler(verbs, np.arange(len(verbs)) if mentions is None else mentions, random)
    steps = min(params.epochs * max(len(sampler) // params.batch, SHORTEST_EPOCH), params.max_steps)
    margin = params.triplet_margin if params.loss == "triplet" else params.margin
    four_terms = params.loss in FOUR_TERMS

    with _one_thread():
        network = Network(tracks.shape[1], verb_vectors.shape[1], params.loss in BINARY, params.seed).to(device())
        sample = sampler.draw(SCALING_SAMPLE).own
        network.track_input.fit(_tensor(tracks[rows[sample]]))
        network.verb_input.fit(_tensor(verb_vectors[verbs[sample]]))
        optimiser = torch.optim.SGD(
            network.parameters(), params.rate, params.momentum, weight_decay=params.decay, nesterov=True, fused=True
        )
        losses = np.zeros(steps, np.float32)
        for step in trange(steps, desc=f"Training ({params.loss})", leave=False, disable=None):
            batch = sampler.draw(params.batch)
            paired = (batch.same_verb >= 0) & four_terms
            empty = random.integers(len(wrong), size=params.batch) if four_terms and len(wrong) else rows[:0]
            parts = tracks[rows[batch.own]], tracks[rows[batch.same_verb[paired]]], wrong[empty]
            inputs = np.concatenate([part for part in parts if len(part)])
            own, same, nobody = network.tracks(_tensor(inputs)).split([len(part) for part in parts])
            verb, other = network.verbs(_tensor(verb_vectors[verbs[np.stack([batch.own, batch.other_verb])]]))
            pairs = (own, verb), (own, other), (same, verb[torch.from_numpy(paired)]), (nobody, verb[: len(nobody)])
            value = loss(params.loss, Comparisons(*(network.compare(*pair) for pair in pairs)), margin)
            optimiser.zero_grad()
            value.backward()
            optimiser.step()
            losses[step] = value.item()
            if not np.isfinite(losses[step]):
                raise UserError(f"Training diverged at step {step + 1}. Set `train.rate` lower than {params.rate}.")
    shares = (counts / counts.sum()).astype(np.float32)
    return Matcher(network, verb_vectors[known].astype(np.float32), shares, margin, losses)


def _tensor(values: Vectors) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device())


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums come out in the last digit by how they are shared among threads, and training magnifies that."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
