"""Which faces to show a reviewer together, and in which order."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvad_names.decisions.votes import Verdict
from mvad_names.identity.evidence import Evidence
from mvad_names.identity.infer import Identities
from mvad_names.tables.naming import UNKNOWN, WRONG

Faces = NDArray[np.intp]

LEAST_DOUBT, LEAST_DOUBT_UNSEEN = 0.2, 0.5
"""No proposal is trusted further; the second is for a character to whom no reviewer has given a face yet."""
LEAVES_CLUSTER = 0.8
"""A face this likely to have another label than its cluster is asked under that label."""
WORTH_SHOWING, MOST_NAMES = 0.15, 3
"""Another name with this chance gets a button, if it is among the likeliest so many."""
WORTH_NAMING = 0.01
"""Where no caption or portrait names anyone, a cluster with this share of the faces is not taken for an extra."""


@dataclass(frozen=True)
class Question:
    """Are these faces `label`? With no label: who are they?"""

    id: str
    faces: Faces
    label: str | None
    reason: str
    confidence: float | None = None
    alternatives: tuple[str, ...] = ()


def open_questions(evidence: Evidence, identities: Identities, no_strangers: list[int]) -> list[Question]:
    """Questions on the faces that nobody has labelled, the most useful first.

    A question costs the reviewer one action, and so does each face that does not belong in it. So a cluster is asked
    alone if at least one of its faces is expected to be misnamed; all others are gathered under their likeliest label,
    except that two people who share a frame are not gathered under one name. Of one person, a toss-up proposes no name.
    Nor is `unknown` proposed again for the faces in `no_strangers`.
    """
    faces = np.flatnonzero(identities.decided < 0)
    chances, cluster = identities.chances[faces], evidence.cluster[faces]
    unknown = len(identities.labels) - 2
    members = sparse.csr_array(
        (np.ones(len(faces)), (cluster, np.arange(len(faces)))), (len(evidence.clusters), len(faces))
    )
    totals = members @ chances
    proposed, best = totals.argmax(axis=1), chances.argmax(axis=1)
    offered = proposed[cluster]
    agreement = chances[np.arange(len(faces)), offered]
    stays = (best == offered) | ((chances.max(axis=1) < LEAVES_CLUSTER) & (agreement > 0))
    sizes = np.bincount(cluster[stays], minlength=len(totals))
    doubt = np.bincount(cluster[stays], 1 - agreement[stays], minlength=len(totals))
    unseen = (proposed < unknown) & ~np.isin(proposed, identities.decided)
    doubt = np.maximum(doubt, sizes * np.where(unseen, LEAST_DOUBT_UNSEEN, LEAST_DOUBT))
    apart = (doubt >= 1) & (sizes > 1)
    if not len(evidence.mention_name) and not len(evidence.portrait_name):
        apart |= (proposed == unknown) & (sizes >= WORTH_NAMING * len(evidence.cluster))
    gathered = np.where(stays, offered, best)
    rivals = np.flatnonzero(stays & ~apart[cluster] & (gathered < unknown))
    outdone = _outdone(evidence, faces[rivals], gathered[rivals], identities)
    beaten = cluster[rivals][outdone]
    apart[beaten] = True
    alone = (stays & apart[cluster]) | ((gathered == unknown) & np.isin(faces, no_strangers))

    ranked = []
    keys = np.where(alone, len(identities.labels) + cluster, gathered)
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(faces) else ():
        first = int(rows[0])
        mean, own = chances[rows].mean(axis=0), bool(alone[first])
        number = int(mean.argmax() if own else keys[first])
        label = None if own and number == unknown else identities.labels[number]
        likeliest = np.argsort(-mean[:unknown])[:MOST_NAMES]
        others = [identities.labels[n] for n in likeliest if n != number and mean[n] > WORTH_SHOWING]
        name = f"cluster {evidence.clusters[int(cluster[first])]}" if own else f"label {label}"
        core = np.bincount(cluster[rows]).max()
        if tied := identities.toss_up(mean) if core == len(rows) and number < unknown else []:
            label, others = None, tied
        confidence = None if label is None else float(mean[number])
        reason = _reason(label, others, bool(tied), one_cluster=core == len(rows) > 1)
        question = Question(name, faces[rows], label, reason, confidence, tuple(others))
        # A large cluster shows what a person looks like, so odd faces gain by waiting; strangers gain most.
        ranked.append(((not own and number >= unknown, -core * (2 - mean[number]), -len(rows)), question))
    return [question for _, question in sorted(ranked, key=lambda pair: pair[0])]


def decided_questions(verdicts: Mapping[int, Verdict], reviewer: str) -> dict[str, list[Question]]:
    """The queues `check` (others' labels that this reviewer has not seen), `disputed` and `named`."""
    groups: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for face, verdict in verdicts.items():
        groups["named", verdict.label, ""].append(face)
        if verdict.disputed:
            groups["disputed", verdict.label, _said(verdict)].append(face)
        elif not verdict.seen_by(reviewer):
            groups["check", verdict.label, ""].append(face)

    queues: dict[str, list[Question]] = {"check": [], "disputed": [], "named": []}
    for (queue, label, said), faces in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        voters = ", ".join(sorted({name for face in faces for name in verdicts[face].votes}))
        reason = f"{said} Your answer settles it." if said else f"Labelled by {voters}."
        others = sorted({*verdicts[faces[0]].votes.values()} - {label}) if said else []
        queues[queue].append(Question(f"label {label} {said}", np.array(faces), label, reason, None, tuple(others)))
    return queues


def least_typical_first(question: Question, evidence: Evidence, identities: Identities) -> Faces:
    """Strangers have no typical face, so among them it is those who most resemble a character."""
    faces = np.sort(question.faces)
    if question.label == UNKNOWN and question.confidence is not None:
        return faces[np.argsort(identities.chances[faces, -2], kind="stable")]
    named = identities.decided == identities.labels.index(question.label) if question.label else False
    centre = evidence.embeddings[np.union1d(faces, np.flatnonzero(named))].mean(axis=0)
    return faces[np.argsort(evidence.embeddings[faces] @ centre, kind="stable")]


def _outdone(evidence: Evidence, faces: Faces, label: Faces, identities: Identities) -> Faces:
    """The places in `faces` of those that share a frame with one of their `label`, and have no better claim to it."""
    one, other = sparse.triu(evidence.together[faces][:, faces]).coords
    chance, same = identities.chances[faces, label], label[one] == label[other]
    one, other = one[same], other[same]
    tied = [place for place in np.union1d(one, other).tolist() if identities.toss_up(identities.chances[faces[place]])]
    weaker = np.where(chance[one] < chance[other], one, other)
    return np.append(weaker, np.array(tied, np.intp))


def _reason(label: str | None, others: list[str], tied: bool, one_cluster: bool) -> str:
    alike = "They look like one person. " if one_cluster else ""
    if tied:
        return f"{alike}It is a toss-up: {' or '.join(others)}."
    if others:
        return f"{alike}{' or '.join(others)} could fit{' too' if label else ''}."
    if label is None:
        return f"{alike}No caption or portrait settles who this is."
    if label == UNKNOWN:
        return "No character looks like this."
    if label == WRONG:
        return "This looks like a logo or a picture, or like other false faces."
    return alike.strip() or "No other name fits as well."


def _said(verdict: Verdict) -> str:
    return "; ".join(f"{reviewer} says {label}" for reviewer, label in sorted(verdict.votes.items())) + "."
