"""A movie under review: its decisions so far, and the questions that remain."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mvad_names.decisions.faces import Ledger, decisions_of, tally
from mvad_names.decisions.mentions import Corrector
from mvad_names.decisions.records import Decision, Face, Mention
from mvad_names.decisions.rows import face_rows, mention_rows
from mvad_names.decisions.votes import Verdict
from mvad_names.errors import UserError
from mvad_names.review.guesses import Guesses, guess
from mvad_names.review.movie import Movie
from mvad_names.review.questions import Question, decided_questions, least_typical_first, open_questions
from mvad_names.tables.naming import UNKNOWN, WRONG

MOST_CAPTIONS, EXAMPLES = 12, 3


class Desk:
    """Follows the log through `sync`, and never writes to it."""

    def __init__(self, movie: Movie) -> None:
        self.movie, self.mentions, self.evidence = movie, movie.mentions, movie.evidence
        self.verdicts: dict[int, Verdict] = {}
        self._ledger = Ledger(movie.index)
        self._unmatched: dict[str, int] = {}
        self._corrections: list[Decision] = []
        self._rejections: dict[str, tuple[str, list[int]]] = {}
        self._contents = set(movie.videos["sha256"].tolist())
        mentioned = Counter(movie.mentions["character"].dropna().tolist())
        self._cast = sorted(movie.characters, key=lambda name: (-mentioned[name], name))

    def sync(self, decisions: list[Decision]) -> None:
        """Catch up with the decisions in force, whoever made them."""
        new = [decision for decision in decisions if decision.id not in self._unmatched]
        gone = self._unmatched.keys() - {decision.id for decision in decisions}
        if not new and not gone:
            return
        for name in gone:
            self._ledger.remove(name)
            del self._unmatched[name]
        ours = [decision for decision in new if any(face.sha256 in self._contents for face in decision.faces)]
        rows = decisions_of(self.movie.name, face_rows(ours), self.movie.edition.videos)
        lost = Counter(self._ledger.add(rows)["decision"].tolist())
        self._unmatched.update({decision.id: lost[decision.id] for decision in new})
        self.verdicts = {self.movie.number[name]: verdict for name, verdict in self._ledger.verdicts.items()}

        corrections = [decision for decision in decisions if decision.mentions and decision.movie == self.movie.name]
        if corrections != self._corrections:
            self._corrections, movie = corrections, self.movie
            found = movie.mentions[movie.mentions["origin"] != "review"]
            self.mentions = Corrector(movie.captions, movie.clips).correct(found, mention_rows(corrections))[0]
            self.evidence = movie.evidence.told(self.mentions)
            vars(self).pop("_sightings", None)
        for stale in ("guesses", "_open"):
            vars(self).pop(stale, None)

    def faces_of(self, decision: str) -> list[int]:
        return [self.movie.number[trajectory] for trajectory in self._ledger.touched_by(decision)]

    def reject(self, decision: Decision, label: str, faces: list[int]) -> None:
        """These faces were left out of a decision: while it stands, propose something else for them."""
        self._rejections[decision.id] = label, faces

    @cached_property
    def guesses(self) -> Guesses:
        rejected: dict[str, list[int]] = defaultdict(list)
        for decision, (label, faces) in self._rejections.items():
            if decision in self._unmatched:
                rejected[label] += faces
        return guess(self.evidence, {face: verdict.label for face, verdict in self.verdicts.items()}, rejected)

    def queues(self, reviewer: str) -> dict[str, list[Question]]:
        return {"open": self._open, **decided_questions(self.verdicts, reviewer)}

    def ordered(self, question: Question) -> list[int]:
        faces: list[int] = least_typical_first(question, self.evidence, self.guesses).tolist()
        return faces

    def progress(self) -> dict[str, int]:
        counts = tally(self.verdicts.values())
        return {"faces": len(self.movie.ids), **counts, "unmatched": sum(self._unmatched.values())}

    def cast(self) -> list[dict[str, Any]]:
        """The most mentioned first. A new character joins at the end, so that no key changes its meaning."""
        faces = defaultdict(list)
        for face, verdict in self.verdicts.items():
            for part in verdict.parts:
                faces[part.label].append(face)
        corrected = (one.character for decision in self._corrections for one in decision.mentions)
        used = {*self.movie.characters, *faces, *filter(None, corrected)} - {UNKNOWN, WRONG}
        self._cast += sorted(used.difference(self._cast))
        return [
            {"name": name, "faces": len(faces[name]), "face": self.typical(faces[name]) if faces[name] else None}
            for name in self._cast
            if name in used
        ]

    def typical(self, faces: Any) -> int:
        """A face to stand for these, from a sample that changes little as they grow."""
        sample = np.sort(faces)[:32]
        vectors = self.evidence.embeddings[sample]
        return int(sample[np.argmax(vectors @ vectors.mean(axis=0))])

    def examples(self, question: Question) -> list[int]:
        """A few other faces that have the proposed name already, to compare with."""
        if question.label in (None, UNKNOWN, WRONG):
            return []
        named = np.flatnonzero(self.guesses.decided == self.guesses.labels.index(str(question.label)))
        named = np.setdiff1d(named, question.faces)
        return [self.typical(some) for some in np.array_split(named, EXAMPLES) if len(some)]

    def support(self, question: Question) -> list[dict[str, Any]]:
        """Captions naming the label in these faces' clips, the most prominent face first; with no label, anyone."""
        sightings, faces, characters = self._sightings
        fitting = np.isin(faces, question.faces) & (characters == question.label if question.label else True)
        shown: dict[tuple[str, int], dict[str, Any]] = {}
        for row in (sightings[number] for number in np.flatnonzero(fitting)[: 10 * MOST_CAPTIONS]):
            quote = {"face": row.face, "text": row.text, "start": row.start, "end": row.end}
            shown.setdefault((row.clip, row.caption), quote)
        return list(shown.values())[:MOST_CAPTIONS]

    def reason(self, question: Question) -> str:
        """The question's own, and why the captions beside a nameless one do not name it, where that is plain."""
        if question.label is not None:
            return question.reason
        sightings, faces, characters = self._sightings
        own = np.isin(faces, question.faces)
        fits = np.array(self.guesses.labels, object)[self.guesses.chances.argmax(axis=1)[faces]] == characters
        said, taken = (
            {(sightings[number].clip, characters[number]) for number in np.flatnonzero(rows)}
            for rows in (own, fits & ~own)
        )
        explained = said and said <= taken and not question.alternatives
        return question.reason + (" Each name in the captions fits another face in its clip." if explained else "")

    def label(self, faces: list[int], label: str, reviewer: str) -> list[Face]:
        """A split stays if its label is confirmed, or if it is the reviewer's own: `label` then renames one person."""
        marked = []
        for face in faces:
            starts, verdict = {0: label}, self.verdicts.get(face)
            if verdict and (verdict.label == label or (verdict.agreed and verdict.seen_by(reviewer))):
                starts = {one.first_frame: label if one.label == verdict.label else one.label for one in verdict.parts}
            marked += self.movie.mark(face, starts)
        return marked

    def mention(self, clip: str, caption: int, text: str, start: int, end: int, **meaning: Any) -> Mention:
        """A correction of `text[start:end]`, tied to the words around it and to the clip's place in the film."""
        place = self.movie.clips[self.movie.clips["clip"] == clip]
        if not len(place) or not text[start:end].strip():
            raise UserError("These words are in no caption. Reload the page.")
        row, captions = place.iloc[0], self.movie.captions
        twins = (captions["clip"] == clip) & (captions["text"] == text) & (captions["caption"] < caption)
        time = (row["film_start"] + row["film_end"]) / 2
        timing = (
            {} if pd.isna(time) or pd.isna(row["timeline"]) else {"timeline": row["timeline"], "time": round(time, 3)}
        )
        words: dict[str, Any] = {"before": text[:start], "words": text[start:end], "after": text[end:]}
        return Mention(clip=clip, occurrence=int(twins.sum()), **timing, **words, **meaning)

    @cached_property
    def _open(self) -> list[Question]:
        return open_questions(self.evidence, self.guesses)

    @cached_property
    def _sightings(self) -> tuple[list[Any], np.ndarray, np.ndarray]:
        """Each named mention with each face of its clip: the rows, their faces and their characters."""
        named = self.mentions.loc[self.mentions["character"].notna(), ["clip", "caption", "start", "end", "character"]]
        rows = named.merge(self.movie.captions).merge(self.movie.presence[["clip", "trajectory", "prominence"]])
        rows["face"] = self.evidence.trajectories.get_indexer(pd.Index(rows["trajectory"]))
        rows = rows.sort_values("prominence", ascending=False, kind="stable")
        return list(rows.itertuples()), rows["face"].to_numpy(), rows["character"].to_numpy(object)
