"""The one inference of who each face is, from a movie's captions, its portraits and what reviewers have said."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from mvad_names.identity.by_captions import Floats, Sightings, doubt_swaps, infer
from mvad_names.identity.by_looks import Likeness, beyond, by_pronoun
from mvad_names.identity.evidence import Answers, Evidence
from mvad_names.identity.groups import Groups
from mvad_names.tables.naming import UNKNOWN, WRONG

CHARACTER_ODDS = 1.5
"""Before any evidence: the odds of a cluster being some character, against nobody."""
FACE_ODDS = 4.0
"""The odds of a character showing a face somewhere. They are shared among the clusters while none is likely."""
LIKELY = 0.5
"""A group with this chance of being a character shows what they look like."""
DECIDED_PART = 5.0
"""Nats for the rest of a cluster of which nearly all was given one label; less for a smaller part."""
CERTAIN = 1e4
"""Nats that no other evidence outweighs."""
NO_STRANGER = 1.5
"""Nats for a refusal of `unknown`. It is not certain, since the face may be a character whom nobody has named yet."""
FALSE_SHARE = 0.2
"""False faces for each stranger."""
TINY = 1e-12
PASSES = 3
"""Captions name the large clusters, whose looks name the small ones, which explain further captions."""
TOSS_UP = 0.8
"""A name with this share of the likeliest label's chance is as good a guess."""


@dataclass(frozen=True)
class Identities:
    """For the trajectories of an `Evidence`, in its order."""

    labels: list[str]
    """The characters, `unknown` and `wrong`."""
    decided: NDArray[np.intp]
    """Each face's place in `labels`; -1 while it is open."""
    chances: Floats
    """(faces, labels). Rows sum to 1, and a decided face is certain."""

    @property
    def characters(self) -> list[str]:
        return self.labels[:-2]

    def leading(self, chances: Floats) -> NDArray[np.bool_]:
        """Which characters are about as likely as the best label, in each row of `chances`."""
        return chances[..., :-2] >= TOSS_UP * chances.max(axis=-1, keepdims=True)

    def toss_up(self, chances: Floats) -> list[str]:
        """The two or three characters that lead a row of chances about equally; none if one label stands out."""
        close = sorted(np.flatnonzero(self.leading(chances)), key=lambda place: -chances[place])[:3]
        return sorted(self.labels[place] for place in close) if len(close) > 1 else []


def identify(evidence: Evidence, answers: Answers) -> Identities:
    """Groups of faces are named together, and then each face's own looks may set it apart from its group."""
    characters = sorted({*evidence.mention_name, *evidence.portrait_name, *answers.decided.values()} - {UNKNOWN, WRONG})
    labels = pd.Index([*characters, UNKNOWN, WRONG])
    groups = Groups.of(evidence, answers, labels)
    likeness = Likeness.of(groups.members, evidence.embeddings, evidence.cut)
    said = groups.refused[:, -1] | (groups.decided >= 0)
    person = np.where(said, groups.decided != labels.get_loc(WRONG), groups.members @ evidence.person / likeness.sizes)
    beliefs = _name_groups(evidence, groups, likeness, person, labels)
    # Captions and portraits do not tell a false face from a stranger. Only likeness to the decided ones does.
    as_wrong, as_stranger = (likeness.to_nearest(groups.decided == labels.get_loc(name)) for name in (WRONG, UNKNOWN))
    false_odds = FALSE_SHARE * np.expm1(as_wrong) / np.exp(as_stranger)
    beliefs = np.column_stack([beliefs, beliefs[:, -1] * false_odds])
    beliefs[:, -2:] /= 1 + false_odds[:, None]

    chances, decided = beliefs[groups.group], groups.decided[groups.group]
    beside = (evidence.together @ chances[:, :-2]).clip(max=1)
    chances[:, :-2] += (1 - beside) * likeness.strays(evidence.embeddings, groups.group, _likely(beliefs[:, :-2]))
    chances *= person[groups.group, None]
    chances[:, -1] += 1 - person[groups.group]
    refused = groups.refused[groups.group]
    chances[:, :-2] *= ~refused[:, :-2]
    chances[:, -1] *= ~refused[:, -1]
    chances[:, -2] += TINY
    chances[decided >= 0] = np.eye(len(labels))[decided[decided >= 0]]
    return Identities(labels.tolist(), decided, chances / chances.sum(axis=1, keepdims=True))


def _name_groups(evidence: Evidence, groups: Groups, likeness: Likeness, person: Floats, labels: pd.Index) -> Floats:
    """(groups, characters + 1): each one's chance of being each character, or nobody."""
    count, shown = len(labels) - 2, person > LIKELY
    members = sparse.diags_array(shown.astype(float)) @ groups.members
    prominence = (evidence.attention @ members.T).tocsr()
    sightings = Sightings.of(prominence, labels.get_indexer(pd.Index(evidence.mention_name)), count)
    together = members @ evidence.together @ members.T
    together = (sparse.triu(together, 1) + sparse.tril(together, -1)).tocsr()

    portraits = likeness.to_portraits(evidence.portraits, labels.get_indexer(pd.Index(evidence.portrait_name)), count)
    known = np.column_stack([portraits, np.zeros(len(portraits))]) + _answered(groups, likeness.sizes)
    known[:, :-1] += by_pronoun(
        (groups.members @ evidence.she / likeness.sizes)[:, None], evidence.called_she(labels[:-2])
    )
    usual = np.sqrt(sightings.frequency)
    odds = CHARACTER_ODDS * usual / usual.sum()
    beliefs = softmax(known + np.append(np.log(odds), 0), axis=1)
    if not count or not len(beliefs):
        return beliefs
    for _ in range(PASSES):
        likely = _likely(beliefs[:, :-1])
        faceless = (1 - likely.sum(axis=0) + likely).clip(min=0)
        prior = known.copy()
        prior[:, :-1] += np.log(odds + FACE_ODDS * faceless / len(evidence.clusters))
        prior[:, :-1] += beyond(likeness.to_named(likely), portraits)
        beliefs = infer(sightings, together, prior, beliefs)
    return doubt_swaps(sightings, known, beliefs)


def _answered(groups: Groups, sizes: Floats) -> Floats:
    """(groups, characters + 1): the nats that reviewers' answers give each name, and nobody."""
    nobody, decided = groups.refused.shape[1] - 2, groups.decided >= 0
    given = groups.decided[:, None].clip(max=nobody) == np.arange(nobody + 1)
    votes = np.zeros((groups.cluster.max(initial=-1) + 1, nobody + 1))
    np.add.at(votes, groups.cluster[decided], given[decided] * sizes[decided, None])
    nats = DECIDED_PART * (votes / np.bincount(groups.cluster, sizes)[:, None])[groups.cluster]
    nats -= groups.refused[:, :-1] * np.append(np.full(nobody, CERTAIN), NO_STRANGER)
    return np.where(decided[:, None], -CERTAIN * ~given, nats)


def _likely(beliefs: Floats) -> Floats:
    return np.where(beliefs > LIKELY, beliefs, 0)
