"""Renames, merges and removals, applied to the other decisions and to every table that holds a character's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product, takewhile

import numpy as np
import pandas as pd

from mvad_names.captions.people.english import TITLES
from mvad_names.decisions.mentions import is_blank
from mvad_names.decisions.records import CastChange, Decision, Face, Mention
from mvad_names.tables.naming import UNKNOWN
from mvad_names.tables.review import REWRITES

NewNames = Mapping[tuple[str, str], str | None]
"""A movie and a name as the source has it, to today's name; None for a character who was removed."""

_TAG = re.compile(r"SOMEONE\s*<(.*)>")
_ARTICLE = re.compile(r"\b(the|an?) $", re.IGNORECASE)


def with_todays_names(decisions: list[Decision], videos: pd.DataFrame) -> list[Decision]:
    """The decisions in force, each after the cast changes that its maker had not seen.

    A face of a removed character is outside the cast. A cast change's `movie` becomes today's folder.
    """
    if not any(decision.cast for decision in decisions):
        return decisions
    moved = _moved_movies(decisions, videos)
    changes: dict[str, dict[str, CastChange]] = defaultdict(dict)

    def unseen(decision: Decision, movie: str) -> dict[str, str | None]:
        others = (change for name, change in changes[movie].items() if name not in decision.knows)
        return _outcome((change.character, change.becomes) for change in others)

    movies = [moved.get(decision.movie, decision.movie) for decision in decisions]
    for decision, movie in zip(decisions, movies, strict=True):
        if change := decision.cast:  # made on two clones, the second of two renames is about the first's new name
            names, said = unseen(decision, movie), {"character": change.character, "becomes": change.becomes}
            today = {field: names.get(name) or name for field, name in said.items() if name}
            changes[movie][decision.id] = change.model_copy(update=today)
    return [
        decision.model_copy(update={"movie": movie, "cast": changes[movie][decision.id]})
        if decision.cast
        else _renamed(decision, unseen(decision, movie))
        for decision, movie in zip(decisions, movies, strict=True)
    ]


def new_names(decisions: pd.DataFrame) -> NewNames:
    """From rows of `CAST_DECISIONS`."""
    steps = defaultdict(list)
    for movie, character, becomes in decisions[["movie", "character", "becomes"]].itertuples(index=False):
        steps[movie].append((character, None if pd.isna(becomes) else becomes))
    return {(movie, old): new for movie, own in steps.items() for old, new in _outcome(own).items()}


def rename(rows: pd.DataFrame, names: NewNames) -> pd.DataFrame:
    """Rows with a `movie` and a `character`, under today's names, less those of removed characters."""
    if not names:
        return rows
    character, removed = _todays(rows, names)
    return rows.assign(character=character)[~removed].reset_index(drop=True)


def rename_mentions(mentions: pd.DataFrame, captions: pd.DataFrame, names: NewNames) -> pd.DataFrame:
    """As `rename`, but `SOMEONE<Name>` is a person even if the name is nobody's."""
    if not names:
        return mentions
    character, removed = _todays(mentions, names)
    blank = pd.Series([is_blank(text[start:]) for text, start in _texts(mentions, captions)], mentions.index, bool)
    renamed = mentions.assign(character=character, origin=mentions["origin"].mask(removed, "review"))
    return renamed[~removed | blank].reset_index(drop=True)


def reviewed_cast(
    characters: pd.DataFrame, listed: pd.DataFrame, found: pd.DataFrame, corrected: pd.DataFrame
) -> pd.DataFrame:
    """`characters` with those whom corrections name, and without those known only by mentions that were struck out.

    `found` and `corrected` are the mentions before and after. `listed` characters have a cast row, portrait or line.
    """
    key = ["movie", "character"]

    def people(rows: pd.DataFrame) -> list[tuple[str, str]]:
        pairs = zip(rows["movie"].tolist(), rows["character"].tolist(), strict=True)
        return [(movie, name) for movie, name in pairs if isinstance(name, str)]

    struck_out = {*people(found)} - {*people(listed)} - {*people(corrected)}
    kept = characters[np.array([person not in struck_out for person in people(characters)], bool)]
    if added := {*people(corrected)} - {*people(characters)}:
        kept = pd.concat([kept, pd.DataFrame(list(added), columns=key)])
    return kept.groupby(key, as_index=False).first()  # of two who were merged, either may have the pronoun


def rewrites(mentions: pd.DataFrame, captions: pd.DataFrame, names: NewNames) -> pd.DataFrame:
    """Rows of `REWRITES`, from the mentions after review. An author's words stay unless they spell an old name."""
    former = defaultdict(list)
    for (movie, old), new in names.items():
        former[movie, new].append(old)
    touched = mentions[(mentions["origin"] == "review") | mentions["character"].isin([new for _, new in former])]
    said = touched[[*REWRITES.columns, "origin"]].itertuples(index=False)
    rows = []
    for (*caption, start, end, character, origin), (text, _) in zip(said, _texts(touched, captions), strict=True):
        words, new = text[start:end], None
        if pd.isna(character):
            new = "SOMEONE" if origin == "review" and _TAG.fullmatch(words) else None
        elif origin == "review" and is_blank(words):
            new = character
        elif olds := former.get((caption[0], character)):
            if tag := _TAG.fullmatch(words):
                start, end, new = start + tag.start(1), start + tag.end(1), character
            elif not _ARTICLE.search(text, 0, start):  # "the Engineer" must not become "the Mara"
                new = _respelt(words, olds, character)
        if new and new != text[start:end]:
            rows.append((*caption, start, end, new))
    return pd.DataFrame(rows, columns=list(REWRITES.columns))


def _outcome(steps: Iterable[tuple[str, str | None]]) -> dict[str, str | None]:
    """What has become of each name that these changes touch, made one after another."""
    names: dict[str, str | None] = {}
    for old, new in steps:
        names = {first: new if last == old else last for first, last in ({old: old} | names).items()}
    return names


def _renamed(decision: Decision, names: dict[str, str | None]) -> Decision:
    used = [
        *(face.label for face in decision.faces + decision.refusals),
        *(one.character or one.refused for one in decision.mentions),
    ]
    if set(used).isdisjoint(names):
        return decision

    def relabelled(face: Face) -> Face:
        return face.model_copy(update={"label": names[face.label] or UNKNOWN}) if face.label in names else face

    def corrected(mention: Mention) -> Mention:
        said = {"character": mention.character, "refused": mention.refused}
        return mention.model_copy(update={field: names[name] for field, name in said.items() if name and name in names})

    changed = {
        "faces": tuple(map(relabelled, decision.faces)),
        "refusals": tuple(relabelled(face) for face in decision.refusals if names.get(face.label, True)),
        "mentions": tuple(map(corrected, decision.mentions)),
    }
    return decision.model_copy(update=changed)


def _moved_movies(decisions: list[Decision], videos: pd.DataFrame) -> dict[str, str]:
    """Today's folder of each movie whose old one is gone, as its videos tell."""
    homes = dict(zip(videos["sha256"].tolist(), videos["movie"].tolist(), strict=True))
    present = set(videos["movie"].tolist())
    return {
        decision.movie: homes[said.sha256]
        for decision in decisions
        if decision.movie not in present
        for said in (decision.cast, *decision.faces)
        if said and said.sha256 in homes
    }


def _todays(rows: pd.DataFrame, names: NewNames) -> tuple[pd.Series, pd.Series]:
    """Each row's character today, and whether it was removed."""
    keys = zip(rows["movie"].tolist(), rows["character"].tolist(), strict=True)
    character = pd.Series([names.get(key, key[1]) for key in keys], rows.index, "str")
    return character, character.isna() & rows["character"].notna()


def _texts(mentions: pd.DataFrame, captions: pd.DataFrame) -> list[tuple[str, int]]:
    """Each mention's caption, and its start."""
    key = ["movie", "clip", "caption"]
    rows = mentions[[*key, "start"]].merge(captions[[*key, "text"]], how="left", on=key, validate="many_to_one")
    return list(zip(rows["text"].tolist(), rows["start"].tolist(), strict=True))


def _respelt(words: str, olds: list[str], new: str) -> str | None:
    """The new name for an old one, or one word of it for the same word of the old: Thom (Hale) becomes Tom (Hale).

    A title in the caption stays, and one in a name takes no word's place: "Mara" must not become "Dr.".
    """
    title = "".join(takewhile(_is_title, re.findall(r"\S+\s+", words)))
    for old in olds:
        by_word = zip(old.split(), new.split(), strict=True) if len(old.split()) == len(new.split()) else ()
        pairs = [(old, new), *(pair for pair in by_word if not any(map(_is_title, pair)))]
        for kept, (before, after) in product(dict.fromkeys(["", title]), pairs):
            name = words.removeprefix(kept)
            if name.casefold() == before.casefold():
                spelt = after.upper() if name.isupper() and name != before else after
                return spelt if _is_title(after.split()[0]) else kept + spelt
    return None


def _is_title(word: str) -> bool:
    return word.strip().rstrip(".").casefold() in TITLES | {"the"}
