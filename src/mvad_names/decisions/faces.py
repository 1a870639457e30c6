"""Face decisions applied to a movie's trajectories."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mvad_names.decisions.match import BoxIndex
from mvad_names.decisions.votes import Claim, Part, Verdict, as_votes, judge
from mvad_names.tables.naming import UNKNOWN
from mvad_names.tables.review import UNMATCHED_FACES


@dataclass(frozen=True)
class Reviewed:
    """`labels` (trajectory, label, reviewers) and `parts` (rows of `PARTS`) hold what enough reviewers gave.

    `refused` (trajectory, label) holds what the other faces must not be called. `counts` add up over movies.
    """

    labels: pd.DataFrame
    parts: pd.DataFrame
    refused: pd.DataFrame
    unmatched: pd.DataFrame
    counts: dict[str, int]


class Ledger:
    """The verdict on each reviewed trajectory of one movie, kept up to date as decisions come and go."""

    def __init__(self, index: BoxIndex) -> None:
        self.verdicts: dict[str, Verdict] = {}
        self._refused: dict[str, set[str]] = {}
        self._index = index
        self._claims: dict[str, list[Claim]] = {}
        self._touched: dict[str, set[str]] = {}

    def add(self, decisions: pd.DataFrame) -> pd.DataFrame:
        """Take in rows of `FACE_DECISIONS`, and return those that match no trajectory."""
        said = list(zip(*(decisions[name].tolist() for name in Claim._fields[:-2]), strict=True))
        hits = self._index.match(decisions)
        for hit in hits:
            claim = Claim._make((*said[hit.row], hit.first_frame, hit.last_frame))
            self._claims.setdefault(hit.trajectory, []).append(claim)
            self._touched.setdefault(claim.decision, set()).add(hit.trajectory)
        self._judge({hit.trajectory for hit in hits})
        return decisions[~np.isin(np.arange(len(decisions)), [hit.row for hit in hits])]

    @property
    def refused(self) -> list[tuple[str, str]]:
        """Each trajectory with each label that was refused for it, and not given to it since."""
        return [(trajectory, label) for trajectory, labels in sorted(self._refused.items()) for label in sorted(labels)]

    def parts(self, movie: str, reviewers: int = 1) -> pd.DataFrame:
        """Rows of `PARTS`. A piece whose label lacks `reviewers` people is `unknown`."""
        divided = {
            name: one for name, one in self.verdicts.items() if len(one.parts) > 1 and one.reviewers >= reviewers
        }
        rows = [
            (movie, trajectory, *(part if part.reviewers >= reviewers else part._replace(label=UNKNOWN, reviewers=0)))
            for trajectory in sorted(divided)
            for part in divided[trajectory].parts
        ]
        return pd.DataFrame(rows, columns=["movie", "trajectory", *Part._fields])

    def touched_by(self, decision: str) -> set[str]:
        return self._touched.get(decision, set())

    def remove(self, decision: str) -> None:
        touched = self._touched.pop(decision, set())
        for trajectory in touched:
            self._claims[trajectory] = [claim for claim in self._claims[trajectory] if claim.decision != decision]
        self._judge(touched)

    def _judge(self, trajectories: set[str]) -> None:
        for trajectory in trajectories:
            claims = self._claims[trajectory]
            self.verdicts.pop(trajectory, None)
            self._refused.pop(trajectory, None)
            refused = {claim.label for claim in claims if claim.refused}
            if votes := as_votes(claims) if refused else claims:
                verdict = self.verdicts[trajectory] = judge(votes, *self._index.frames[trajectory])
                refused -= {part.label for part in verdict.parts}
            if refused:
                self._refused[trajectory] = refused


def decisions_of(movie: str, decisions: pd.DataFrame, videos: pd.DataFrame) -> pd.DataFrame:
    """The decisions on a movie's videos: its own, and those whose video has moved here from another folder."""
    own = set(videos["sha256"][videos["movie"] == movie].tolist())
    places = list(zip(decisions["movie"].tolist(), decisions["sha256"].tolist(), strict=True))
    wanted = {place for place in places if place[1] in own}
    if any(home != movie for home, _ in wanted):
        others = videos[videos["movie"] != movie]
        wanted -= set(zip(others["movie"].tolist(), others["sha256"].tolist(), strict=True))
    return decisions[np.array([place in wanted for place in places], dtype=bool)]


def orphans(decisions: pd.DataFrame, videos: pd.DataFrame) -> pd.DataFrame:
    """The decisions whose video is in no movie, as rows of `UNMATCHED_FACES`."""
    return _unmatched(decisions[~decisions["sha256"].isin(videos["sha256"])], "the video is gone, or was replaced")


def reviewed_labels(
    movie: str, decisions: pd.DataFrame, videos: pd.DataFrame, boxes: pd.DataFrame, reviewers: int = 1
) -> Reviewed:
    """`decisions` and `videos` are whole tables; `boxes` are the movie's. A label needs `reviewers` people."""
    own = decisions_of(movie, decisions, videos)
    ledger = Ledger(BoxIndex(boxes if len(own) else boxes[:0], videos[videos["movie"] == movie]))
    unmatched = _unmatched(ledger.add(own), "no face is tracked there").assign(movie=movie)
    verdicts = sorted(ledger.verdicts.items())
    enough = [(trajectory, verdict) for trajectory, verdict in verdicts if verdict.reviewers >= reviewers]
    labels = [(trajectory, verdict.label, verdict.reviewers) for trajectory, verdict in enough]
    return Reviewed(
        pd.DataFrame(labels, columns=["trajectory", "label", "reviewers"]),
        ledger.parts(movie, reviewers),
        pd.DataFrame(ledger.refused, columns=["trajectory", "label"]),
        unmatched,
        {"trajectories": boxes["trajectory"].nunique(), "applied": len(enough), **tally(ledger.verdicts.values())},
    )


def tally(verdicts: Collection[Verdict]) -> dict[str, int]:
    """`checked` faces were seen by two reviewers or more, who all `agreed`, or differ and are still `disputed`."""
    checked = [verdict for verdict in verdicts if len(verdict.votes) > 1]
    return {
        "reviewed": len(verdicts),
        "checked": len(checked),
        "agreed": sum(verdict.agreed for verdict in checked),
        "disputed": sum(verdict.disputed for verdict in checked),
    }


def review_metrics(counts: list[dict[str, int]]) -> dict[str, float]:
    """The movies' counts added up, with `coverage`, and `agreement` if two reviewers saw any one face."""
    totals: dict[str, float] = {name: sum(movie[name] for movie in counts) for name in (counts[0] if counts else ())}
    totals["coverage"] = totals.get("reviewed", 0) / max(totals.pop("trajectories", 0), 1)
    if totals.get("checked"):
        totals["agreement"] = totals["agreed"] / totals["checked"]
    return totals


def _unmatched(decisions: pd.DataFrame, cause: str) -> pd.DataFrame:
    rows = decisions.assign(time=[marks[0] for marks in decisions["marks"]], cause=cause)
    return rows[list(UNMATCHED_FACES.columns)]
