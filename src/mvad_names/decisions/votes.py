"""From all that reviewers said of one trajectory to its label."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from mvad_names.tables.naming import UNKNOWN

SLACK_FRAMES = 8  # two reviewers who divide a trajectory this close to each other agree
SLACK_SHARE = 1 / 4  # of a trajectory, at most, or a short one could never be disputed


class Claim(NamedTuple):
    """One decision's word on some frames of a trajectory. Claims sort from old to new."""

    at: float
    decision: str
    reviewer: str
    label: str
    settles: bool
    refused: bool
    first_frame: int
    last_frame: int


class Part(NamedTuple):
    first_frame: int
    last_frame: int
    label: str
    reviewers: int
    """Those who gave the label or, after a ruling, all who were heard."""


class Verdict(NamedTuple):
    """`label` and `reviewers` are the longest part's. `votes` holds each reviewer's label, where they differ most."""

    label: str
    reviewers: int
    parts: list[Part]
    votes: dict[str, str]
    agreed: bool
    disputed: bool

    def seen_by(self, reviewer: str) -> bool:
        return reviewer_key(reviewer) in map(reviewer_key, self.votes)


def reviewer_key(name: str) -> str:
    """`Ana` and `ana` are one reviewer, who cannot confirm her own work."""
    return name.casefold()


def as_votes(claims: Sequence[Claim]) -> list[Claim]:
    """The claims that give a label. A refusal withdraws the reviewer's own, and is a vote against anyone else's."""
    votes: list[Claim] = []
    refusals: list[Claim] = []
    for claim in sorted(claims):
        if claim.refused:
            votes = [vote for vote in votes if vote.label != claim.label or not _same_reviewer(vote, claim)]
        (refusals if claim.refused else votes).append(claim)
    return votes + [
        refusal._replace(label=UNKNOWN, settles=False)  # it does not say who the face is
        for refusal in refusals
        if any(vote.label == refusal.label != UNKNOWN for vote in votes)
        and not any(_same_reviewer(vote, refusal) for vote in votes)
    ]


def judge(claims: Sequence[Claim], first_frame: int, last_frame: int) -> Verdict:
    """Each reviewer's last word counts. A ruling wins until someone differs, else the most votes, else the later."""
    if len(claims) == 1:
        only = claims[0]
        return Verdict(
            only.label, 1, [Part(first_frame, last_frame, only.label, 1)], {only.reviewer: only.label}, True, False
        )
    by_reviewer: dict[str, list[Claim]] = {}
    for claim in sorted(claims, reverse=True):
        standing = by_reviewer.setdefault(reviewer_key(claim.reviewer), [])
        # A claim is superseded once the reviewer has said something newer of half of its frames.
        if 2 * sum(_shared(claim, newer) for newer in standing) < _shared(claim, claim):
            standing.append(claim)

    edges = {first_frame, last_frame + 1}
    for standing in by_reviewer.values():
        ordered = sorted(standing, key=lambda claim: claim.first_frame)
        edges.update((a.last_frame + b.first_frame + 1) // 2 for a, b in pairwise(ordered))
    stretches, differing, open_frames = [], 0, 0
    shown: tuple[tuple[bool, int], list[Claim]] = (False, 0), []
    for low, high in pairwise(sorted(edges)):
        votes = sorted((_nearest(standing, (low + high - 1) / 2) for standing in by_reviewer.values()), reverse=True)
        tally = Counter(vote.label for vote in votes)
        newest, run = next(groupby(votes, key=lambda vote: vote.label))
        settled = any(vote.settles for vote in run)
        label = newest if settled else tally.most_common(1)[0][0]
        stretches.append(Part(low, high - 1, label, len(votes) if settled else tally[label]))
        if len(tally) > 1:
            differing += high - low
            open_frames += 0 if settled else high - low
        shown = max(shown, ((len(tally) > 1, high - low), votes))

    parts = [_join(list(run)) for _, run in groupby(stretches, key=lambda part: part.label)]
    longest, slack = max(parts, key=_length), min(SLACK_FRAMES, SLACK_SHARE * (last_frame - first_frame))
    said = {vote.reviewer: vote.label for vote in shown[1]}
    return Verdict(longest.label, longest.reviewers, parts, said, differing <= slack, open_frames > slack)


def _same_reviewer(a: Claim, b: Claim) -> bool:
    return reviewer_key(a.reviewer) == reviewer_key(b.reviewer)


def _shared(a: Claim, b: Claim) -> int:
    return max(0, min(a.last_frame, b.last_frame) - max(a.first_frame, b.first_frame) + 1)


def _nearest(claims: list[Claim], frame: float) -> Claim:
    return min(claims, key=lambda claim: max(0, claim.first_frame - frame, frame - claim.last_frame))


def _length(part: Part) -> int:
    return part.last_frame - part.first_frame + 1


def _join(run: list[Part]) -> Part:
    return max(run, key=_length)._replace(first_frame=run[0].first_frame, last_frame=run[-1].last_frame)
