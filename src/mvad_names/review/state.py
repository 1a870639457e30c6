"""A movie under review: its decisions so far, and what the pipeline would make of them."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mvad_names.decisions.cast import NewNames, new_names, rename, with_todays_names
from mvad_names.decisions.faces import Ledger, decisions_of, tally
from mvad_names.decisions.mentions import Corrector
from mvad_names.decisions.people import review_people
from mvad_names.decisions.records import Decision, Face
from mvad_names.decisions.rows import cast_rows, face_rows, mention_rows
from mvad_names.decisions.votes import Verdict
from mvad_names.identity.evidence import Answers
from mvad_names.identity.infer import Identities, identify
from mvad_names.naming import movies
from mvad_names.naming.fill import name_mentions
from mvad_names.review.movie import Movie
from mvad_names.tables.naming import UNKNOWN, WRONG

SURE_FACE = 0.9
"""A face this likely to be a character may stand for them in the cast list."""
TYPICAL_SAMPLE = 32
"""A face that stands for many is chosen among the first so many, so that it changes little as they grow."""
INFERRED = "joined", "identities", "someones", "proposals"
"""The cached properties of `MovieState` that any decision may change."""


class MovieState:
    """Follows the log through `sync`, and never writes to it. What is costly is worked out when it is first needed."""

    def __init__(self, movie: Movie) -> None:
        self.movie, self.people = movie, movie.found
        self.verdicts: dict[int, Verdict] = {}
        self.cast_changes: list[Decision] = []
        self._decisions: list[Decision] = []
        self._corrections: list[Decision] = []
        self._names: NewNames = {}
        self._ledger, self._corrector = Ledger(movie.index), Corrector(movie.captions, movie.clips)
        self._unmatched_faces: dict[str, int] = {}
        self._unmatched_mentions = 0
        self._contents = set(movie.videos["sha256"].tolist())
        self._read: tuple[object, movies.Movie] | None = None
        self._previous: tuple[object, dict[str, Any]] = None, {}

    def sync(self, decisions: list[Decision]) -> None:
        """Catch up with the decisions in force, whoever made them."""
        if self._unmatched_faces.keys() == {decision.id for decision in decisions}:
            return
        decisions = with_todays_names(decisions, self.movie.snapshot.videos)
        own = [decision for decision in decisions if decision.movie == self.movie.name]
        changes = [decision for decision in own if decision.cast]
        if recast := changes != self.cast_changes:
            self.cast_changes, self._names = changes, new_names(cast_rows(changes))
            self._ledger, self._unmatched_faces = Ledger(self.movie.index), {}
        self._sync_faces(decisions)
        elsewhere = set(self.movie.snapshot.movies) - {self.movie.name}  # any other folder may be this one, renamed
        corrections = [decision for decision in decisions if decision.mentions and decision.movie not in elsewhere]
        if recast or corrections != self._corrections:
            found, cast, rows = self.movie.found, self.movie.cast, mention_rows(corrections)
            self.people, unmatched = review_people(found, cast, self._corrector, rows, self._names)
            self._corrections, self._unmatched_mentions = corrections, len(unmatched)
            vars(self).pop("sightings", None)
        # What was inferred for the decisions before is kept, for an undo, or for an answer that was foreseen.
        (content, inferred), cached = self._previous, vars(self)
        self._previous = _content(self._decisions), {name: cached.pop(name) for name in INFERRED if name in cached}
        self._decisions = decisions
        if content == _content(decisions):
            cached.update(inferred)

    @cached_property
    def joined(self) -> movies.Movie:
        """The movie as `annotate` and `name` would have it, were one reviewer enough."""
        parts, found = self._ledger.parts(self.movie.name), rename(self.movie.found.characters, self._names)
        gone = set(found["character"].tolist()) - set(self.people.characters["character"].tolist())
        version = self._names, gone, parts.to_numpy().tolist()  # all else can be put in without reading it again
        if not self._read or self._read[0] != version:
            self._read = version, self.movie.snapshot.read_movie(self.movie.name, self.people, parts)
        decided = {trajectory: verdict.label for trajectory, verdict in self._ledger.verdicts.items()}
        return self._read[1].reviewed(self.people.mentions, Answers(decided, set(self._ledger.refused)))

    @cached_property
    def identities(self) -> Identities:
        return identify(self.joined.evidence, self.joined.answers)

    @cached_property
    def someones(self) -> pd.DataFrame:
        """The mentions that wait for a name, among them those for which one was `refused`."""
        mentions = self.people.mentions
        mentions = mentions.assign(refused=mentions.get("refused"))
        return mentions[mentions["character"].isna() & ((mentions["origin"] != "review") | mentions["refused"].notna())]

    @cached_property
    def proposals(self) -> pd.DataFrame:
        """`someones` with the `character`, `confidence` and `trajectory` of `NAMES`."""
        mentions = self.people.mentions.assign(refused=self.someones["refused"])
        reopened = mentions.assign(origin=mentions["origin"].mask(mentions["refused"].notna(), "auto"))
        return name_mentions(self.joined, self.movie.snapshot.coefficients, 0, self.identities, reopened)

    @cached_property
    def sightings(self) -> pd.DataFrame:
        """Each named mention with each `face` of its clip, the most prominent first."""
        named = self.people.mentions.dropna(subset="character")[["clip", "caption", "start", "end", "character"]]
        present = self.joined.presence[["clip", "trajectory", "prominence"]]
        rows = named.merge(present, on="clip", validate="many_to_many")
        rows["face"] = self.joined.evidence.trajectories.get_indexer(pd.Index(rows["trajectory"]))
        return rows.sort_values("prominence", ascending=False, kind="stable").astype(
            {"clip": object, "character": object}
        )

    def faces_of(self, decision: str) -> list[int]:
        return [self.movie.number[trajectory] for trajectory in self._ledger.touched_by(decision)]

    def faces_in(self, clip: str) -> list[int]:
        """The most prominent first."""
        present = self.joined.presence
        present = present[present["clip"] == clip].sort_values("prominence", ascending=False, kind="stable")
        return [self.movie.number[trajectory] for trajectory in dict.fromkeys(present["trajectory"].tolist())]

    def mentions_in(self, clip: str, caption: int) -> list[Any]:
        """As the page shows them."""
        mentions = self.people.mentions
        own = mentions[(mentions["clip"] == clip) & (mentions["caption"] == caption)]
        fields = "start", "end", "character", "origin"
        rows = zip(*(own[field].to_numpy(object, na_value=None) for field in fields), strict=True)  # type: ignore[call-overload]
        return [dict(zip(fields, row, strict=True)) for row in sorted(rows)]

    def progress(self) -> dict[str, int]:
        """`unconfirmed` labels wait for more reviewers, and `unmatched` decisions apply to no face or caption."""
        needed = self.movie.snapshot.reviewers
        return {
            "faces": len(self.movie.ids),
            **tally(self.verdicts.values()),
            "unconfirmed": sum(one.reviewers < needed and not one.disputed for one in self.verdicts.values()),
            "unmatched": sum(self._unmatched_faces.values()) + self._unmatched_mentions,
            "someones": len(self.someones),
        }

    def cast(self) -> list[dict[str, Any]]:
        """The most mentioned first. A new character joins at the end, so that no key changes its meaning."""
        faces = defaultdict(list)
        for face, verdict in self.verdicts.items():
            for part in verdict.parts:
                faces[part.label].append(face)
        present = {*self.people.characters["character"].tolist(), *faces} - {UNKNOWN, WRONG}
        found = (self._names.get((self.movie.name, name), name) for name in self._most_mentioned)
        given = (
            name
            for decision in self._decisions
            if decision.movie == self.movie.name
            for name in (*(one.label for one in decision.faces), *(one.character for one in decision.mentions))
        )
        return [
            {"name": name, "faces": len(faces[name]), "face": self._portrait(name, faces[name])}
            for name in dict.fromkeys([*found, *given, *sorted(present)])
            if name in present
        ]

    def typical(self, faces: Any) -> int:
        """A face to stand for these."""
        sample = np.sort(faces)[:TYPICAL_SAMPLE]
        vectors = self.joined.evidence.embeddings[sample]
        return int(sample[np.argmax(vectors @ vectors.mean(axis=0))])

    def mark(self, faces: list[int], label: str, reviewer: str) -> list[Face]:
        """A face stays divided if its label is confirmed or the division is the reviewer's: `label` is one piece's."""
        marked = []
        for face in faces:
            starts, verdict = {0: label}, self.verdicts.get(face)
            if verdict and (verdict.label == label or (verdict.agreed and verdict.seen_by(reviewer))):
                starts = {one.first_frame: label if one.label == verdict.label else one.label for one in verdict.parts}
            marked += self.movie.mark(face, starts)
        return marked

    def _portrait(self, name: str, faces: list[int]) -> int | None:
        """One of the faces that have the name or, before any has, of those that surely will."""
        if not faces and name in self.identities.labels:
            faces = np.flatnonzero(self.identities.chances[:, self.identities.labels.index(name)] >= SURE_FACE).tolist()
        return self.typical(faces) if faces else None

    @cached_property
    def _most_mentioned(self) -> list[str]:
        mentioned = Counter(self.movie.found.mentions["character"].dropna().tolist())
        return sorted(self.movie.found.characters["character"].tolist(), key=lambda name: (-mentioned[name], name))

    def _sync_faces(self, decisions: list[Decision]) -> None:
        new = [decision for decision in decisions if decision.id not in self._unmatched_faces]
        for gone in self._unmatched_faces.keys() - {decision.id for decision in decisions}:
            self._ledger.remove(gone)
            del self._unmatched_faces[gone]
        ours = [one for one in new if any(face.sha256 in self._contents for face in one.faces + one.refusals)]
        rows = decisions_of(self.movie.name, face_rows(ours), self.movie.snapshot.videos)
        lost = Counter(self._ledger.add(rows)["decision"].tolist())
        self._unmatched_faces.update({decision.id: lost[decision.id] for decision in new})
        self.verdicts = {self.movie.number[name]: verdict for name, verdict in self._ledger.verdicts.items()}


def _content(decisions: list[Decision]) -> object:
    """The same for a draft as for the decision that is then saved."""
    return decisions[:-1], [last.model_copy(update={"id": None, "at": None}) for last in decisions[-1:]]
