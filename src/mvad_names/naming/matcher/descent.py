"""Training the paper's network by stochastic gradient descent (its section 5).

The paper gives no length of training: it is `train.epochs`, up to `train.max_steps`. A mention's track is drawn from
all of its character's in the clip. "Wrong" tracks are those so labelled, or else boxes that hold no person.
"""

import numpy as np
import torch

from mvad_names.errors import UserError
from mvad_names.models.threads import one_thread
from mvad_names.naming.matcher.losses import BINARY, FOUR_TERMS, Comparisons, loss
from mvad_names.naming.matcher.network import Network, tensor
from mvad_names.naming.matcher.sampling import Rows, Sampler
from mvad_names.naming.matcher.scaling import Vectors
from mvad_names.params.naming import TrainParams
from mvad_names.progress import progress

SHORTEST_EPOCH = 10
"""In steps. A hundred mentions need more than three updates an epoch to be learnt."""
SCALING_SAMPLE = 2000


def train_network(
    tracks: Vectors, rows: Rows, verbs: Rows, mentions: Rows, verb_vectors: Vectors, wrong: Vectors, params: TrainParams
) -> tuple[Network, Vectors]:
    """The network, and the loss at each step. The examples are as for `train_ridge`."""
    random = np.random.default_rng(params.seed)
    sampler = Sampler(verbs, mentions, random)
    steps = min(params.epochs * max(len(sampler) // params.batch, SHORTEST_EPOCH), params.max_steps)
    four_terms, losses = params.loss in FOUR_TERMS, np.zeros(steps, np.float32)

    network = Network(tracks.shape[1], verb_vectors.shape[1], params.loss in BINARY, params.seed)
    sample = sampler.draw(SCALING_SAMPLE).own
    network.track_input.fit(tracks[rows[sample]])
    network.verb_input.fit(verb_vectors[verbs[sample]])
    optimiser = torch.optim.SGD(
        network.parameters(), params.rate, params.momentum, weight_decay=params.decay, nesterov=True, fused=True
    )
    with one_thread():
        for step in progress(f"Training with the {params.loss} loss", range(steps)):
            batch = sampler.draw(params.batch)
            paired = (batch.same_verb >= 0) & four_terms
            empty = random.integers(len(wrong), size=params.batch) if four_terms and len(wrong) else rows[:0]
            parts = tracks[rows[batch.own]], tracks[rows[batch.same_verb[paired]]], wrong[empty]
            inputs = tensor(np.concatenate([part for part in parts if len(part)]))
            own, same, nobody = network.tracks(inputs).split([len(part) for part in parts])
            verb, other = network.verbs(tensor(verb_vectors[verbs[np.stack([batch.own, batch.other_verb])]]))
            pairs = (own, verb), (own, other), (same, verb[torch.from_numpy(paired)]), (nobody, verb[: len(nobody)])
            compared = Comparisons(*(network.compare(*pair) for pair in pairs))
            # Not in the paper. With all points in one spot the n terms have no slope, and the p terms lead there.
            pull = min((step + 1) / max(params.warm_up * steps, 1), 1)
            value = loss(params.loss, compared, params.loss_margin, pull)
            optimiser.zero_grad()
            value.backward()
            optimiser.step()
            losses[step] = loss(params.loss, compared, params.loss_margin).item()
            if not np.isfinite(losses[step]):
                raise UserError(f"Training diverged at step {step + 1}. Set `train.rate` lower than {params.rate}.")
    return network, losses
