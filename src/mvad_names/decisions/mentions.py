"""Mention decisions applied to today's captions, which may have been re-timed, re-wrapped, split or joined."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mvad_names.tables.naming import UNKNOWN

NEAR_SECONDS = 10  # how far a re-cut may move a cue's edge from the old cue's middle
ENOUGH_WORDS = 3  # of context, to know a mention again in a sentence that was edited
TELLING_WORDS = 8  # of context, to know it anywhere in the movie


class _Place(NamedTuple):
    movie: str
    clip: str
    caption: int
    start: int
    end: int


class Corrector:
    """Applies mention decisions to these captions, and remembers where it found each."""

    def __init__(self, captions: pd.DataFrame, clips: pd.DataFrame) -> None:
        self.captions = captions
        places = clips[["movie", "clip", "timeline", "film_start", "film_end"]]
        timed = captions.merge(places, how="left", on=["movie", "clip"], validate="many_to_one")
        self._movies = {str(movie): _Captions(rows) for movie, rows in timed.groupby("movie")}
        self._places: dict[tuple[object, ...], _Place | None] = {}

    def correct(self, mentions: pd.DataFrame, decisions: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The mentions after `MENTION_DECISIONS`, and the decisions that match no caption.

        Each decision, oldest first, takes the place of the mentions that its words overlap. `mentions` has movie,
        clip, caption, start, end, character and origin. Further columns are null where the words were no mention.
        A mention whose origin is `review` is never guessed at, even if it has no character; it gains `refused`.
        """
        if not len(decisions):
            return mentions, decisions
        said: list[Any] = list(decisions.astype(object).itertuples())
        places = [self._locate(decision) for decision in said]
        ruled: dict[tuple[str, str, int], list[tuple[_Place, Any]]] = defaultdict(list)
        for place, decision in zip(places, said, strict=True):
            if place:
                ruled[place[:3]].append((place, decision))

        def overruled(place: _Place, rulings: list[tuple[_Place, Any]]) -> bool:
            return any(place.start < other.end and other.start < place.end for other, _ in rulings)

        key = list(_Place._fields)
        old = map(_Place._make, zip(*(mentions[name].tolist() for name in key), strict=True))
        kept = mentions[np.array([not overruled(place, ruled.get(place[:3], [])) for place in old], dtype=bool)]
        new = [
            (*place, *_meaning(decision), decision.refused)
            for rulings in ruled.values()
            for number, (place, decision) in enumerate(rulings, 1)
            if decision.person and not overruled(place, rulings[number:])
        ]
        if new:
            added = pd.DataFrame(new, columns=[*key, "character", "origin", "refused"])
            added = added.astype({"character": "str", "refused": "str"})
            parsed = mentions.drop(columns=["character", "origin"])
            kept = pd.concat([kept, added.merge(parsed, how="left", on=key, validate="one_to_one")]).sort_values(key)
        return kept.reset_index(drop=True), decisions[np.array([place is None for place in places])]

    def _locate(self, decision: Any) -> _Place | None:
        key = decision.decision, decision.clip, decision.occurrence, decision.before, decision.words, decision.after
        if key not in self._places:
            if decision.movie in self._movies:
                hits = [self._movies[decision.movie].locate(decision)]
            else:  # the folder was renamed
                hits = [place for movie in self._movies.values() if (place := movie.locate(decision, same_clip=True))]
            self._places[key] = hits[0] if len(hits) == 1 else None
        return self._places[key]


def is_blank(words: str) -> bool:
    """Whether these words only hold the place of a name."""
    return words.startswith(("SOMEONE", "Someone", "["))


def _meaning(decision: Any) -> tuple[str | None, str]:
    """The character and the origin. A SOMEONE of whom nothing is said is left to the pipeline again."""
    if pd.isna(decision.character):
        return None, "auto" if is_blank(decision.words) and pd.isna(decision.refused) else "review"
    return None if decision.character == UNKNOWN else decision.character, "review"


class _Captions:
    """One movie's captions, with their place in the film."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._table = rows.sort_values(["clip", "caption"])
        self._clip, self._timeline = (self._table[name].to_numpy(object) for name in ("clip", "timeline"))
        self._start, self._end = (self._table[name].to_numpy(float) for name in ("film_start", "film_end"))

    @cached_property
    def _rows(self) -> list[Any]:
        return list(self._table.itertuples())

    def locate(self, decision: Any, same_clip: bool = False) -> _Place | None:
        """Where the most neighbouring words agree: in the same clip, else close by, else anywhere if they are telling.

        A tie matches nothing.
        """
        time = np.nan if pd.isna(decision.time) else decision.time
        gap = np.maximum(self._start - time, time - self._end).clip(min=0)
        same = self._clip == decision.clip
        gap[same] = -1
        near = same | ((self._timeline == decision.timeline) & (gap <= NEAR_SECONDS) & (not same_clip))
        found = [
            (number, *hit) for number in np.flatnonzero(near) for hit in _occurrences(self._rows[number], decision)
        ]
        # While its own clip holds the words, a neighbour's are another mention.
        found = [hit for hit in found if same[hit[0]]] or found
        context = len(_words(f"{decision.before} {decision.after}"))
        ranked = []
        for number, place, agreeing, whole in found:
            adds = len(_words(self._rows[number].text)) > len(_words(decision.words)) + agreeing
            if same_clip:  # another movie may have a clip of this id, so only the very sentence will do
                matches = whole and not adds and agreeing == context
            else:  # a longer sentence at another time is not this one, re-cut
                matches = agreeing >= (1 if same[number] else ENOUGH_WORDS) or (
                    whole and not (adds and gap[number] > 0)
                )
            if matches:
                # Words alone do not tell the first two of "[...], [...] and [...]" apart.
                text = self._rows[number].text
                exact = (text[: place.start], text[place.end :]) == (decision.before, decision.after)
                ranked.append(((agreeing, whole, -float(gap[number]), exact), place))
        if not ranked and not same_clip:
            ranked = [
                ((agreeing, whole, 0.0, False), place)
                for row in self._rows
                for place, agreeing, whole in _occurrences(row, decision)
                if agreeing >= TELLING_WORDS
            ]
        top = max((rank for rank, _ in ranked), default=None)
        best = [place for rank, place in ranked if rank == top]
        if len(best) > 1 and len({(place.clip, place.start) for place in best}) == 1:  # a clip's caption, repeated
            return best[min(decision.occurrence, len(best) - 1)]
        return best[0] if len(best) == 1 else None


def _occurrences(row: Any, decision: Any) -> Iterator[tuple[_Place, int, bool]]:
    """Each place where a caption holds the words; how many words around them agree; whether none disagrees."""
    forms = {decision.words, *(unicodedata.normalize(form, decision.words) for form in ("NFC", "NFD"))}
    spelt = "|".join(r"\s+".join(map(re.escape, form.split())) for form in sorted(forms))
    pattern = re.sub("['\u2019]", "['\u2019]", spelt)
    edge = "(?!(?<=[a-z])[a-z])"  # not `\b`: a mention may end in a bracket, and some scripts have no spaces
    tag = "(?: ?<[^<>]*>)?" if decision.words == "SOMEONE" else ""  # the author may have named it since
    for found in re.finditer(f"{edge}(?:{pattern}){edge}{tag}", row.text, re.IGNORECASE):
        sides = [
            (_words(decision.before)[::-1], _words(row.text[: found.start()])[::-1]),
            (_words(decision.after), _words(row.text[found.end() :])),
        ]
        agreeing = sum(
            len(list(takewhile(lambda pair: pair[0] == pair[1], zip(*side, strict=False)))) for side in sides
        )
        whole = agreeing == sum(min(map(len, side)) for side in sides)
        alone = not any(then or now for then, now in sides)
        yield _Place(row.movie, row.clip, row.caption, *found.span()), agreeing, whole and (agreeing > 0 or alone)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())
