"""Mentions as tables: who each caption names, what they do, and the caption with SOMEONE in their place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import pandas as pd

from mvad_names.captions.edit import replace_spans
from mvad_names.captions.ids import fold
from mvad_names.captions.people.grammar import Part, parts
from mvad_names.captions.people.identify import Mention, identify
from mvad_names.captions.people.lexicon import english_models
from mvad_names.files import digest
from mvad_names.tables.captions import CHARACTERS, MENTIONS, SPEAKING

CAPTION_KEY = ["movie", "clip", "caption"]
Cast = Sequence[tuple[str, str | None]]
_ARTICLE = re.compile(r"\bthe $", re.IGNORECASE)


def parse_captions(captions: pd.DataFrame, cast: pd.DataFrame | None = None) -> pd.DataFrame:
    """Rows of `MENTIONS` for rows of `CAPTIONS`, in this process. `cast` holds rows of `CAST`."""
    casts = {} if cast is None else casts_of(cast)
    found = [
        keyed(parse_movie(rows["text"].tolist(), casts.get(str(movie), []))["mentions"], rows).assign(origin="auto")
        for movie, rows in captions.groupby("movie")
    ]
    return joined(found)


def parse_movie(
    texts: Sequence[str],
    cast: Cast,
    portraits: Sequence[str] = (),
    discover: bool = True,
    speakers: Sequence[str] = (),
    earlier: pd.DataFrame | None = None,
) -> dict[str, pd.DataFrame]:
    """One movie's `mentions`, whose `row` indexes `texts`; its `characters` and `ambiguous` names.

    `portraits` and `speakers` give the character of each portrait folder, and of each label of dialogue that has one.
    `earlier` is as for `parse_spans`.
    """
    found = identify([*texts, *map(SPEAKING.format, speakers)], cast, portraits, english_models()[1], discover)
    spoken = {speakers[row - len(texts)]: name for row, _, _, name in found.mentions if row >= len(texts) and name}
    ambiguous = [(name, ", ".join(fitting)) for name, fitting in found.ambiguous.items()]
    return {
        **parse_spans(texts, [mention for mention in found.mentions if mention.caption < len(texts)], earlier),
        "characters": pd.DataFrame({"character": found.characters}, dtype="str"),
        "portraits": pd.DataFrame(list(found.portraits.items()), columns=["folder", "character"], dtype="str"),
        "speakers": pd.DataFrame(list(spoken.items()), columns=["speaker", "character"], dtype="str"),
        "ambiguous": pd.DataFrame(ambiguous, columns=["name", "fitting"], dtype="str"),
    }


def parse_spans(
    texts: Sequence[str], mentions: Sequence[Mention], earlier: pd.DataFrame | None = None
) -> dict[str, pd.DataFrame]:
    """Sorted mentions, each with its verb, role and pronoun, and as `context` a hash of all that those depend on.

    `earlier` is a result of this same code. The captions that it holds, with the same spans, are not parsed again.
    """
    spans = defaultdict(list)
    for row, start, end, _ in mentions:
        spans[row].append((start, end))
    contexts = {row: [digest([texts[row], own, span]) for span in own] for row, own in spans.items()}
    columns = ["context", *Part._fields]
    known = {} if earlier is None else {context: part for context, *part in earlier[columns].to_numpy().tolist()}
    new = [row for row in spans if contexts[row][0] not in known]
    found = parts([(texts[row], spans[row]) for row in new], *english_models())
    known |= zip((context for row in new for context in contexts[row]), found, strict=True)
    in_order = zip(mentions, chain(*contexts.values()), strict=True)
    rows = [(*mention, context, *known[context]) for mention, context in in_order]
    table = pd.DataFrame(rows, columns=["row", *Mention._fields[1:], *columns])
    return {"mentions": table.astype(dict.fromkeys(["character", *columns], "str"))}


def keyed(mentions: pd.DataFrame, captions: pd.DataFrame) -> pd.DataFrame:
    """The mentions with the movie, clip and caption of the row of `captions` that each is in."""
    keys = captions[CAPTION_KEY].iloc[mentions["row"].to_numpy(int)].reset_index(drop=True)
    return pd.concat([keys, mentions.drop(columns="row")], axis=1)


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    filled = [table[list(MENTIONS.columns)] for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else MENTIONS.empty()


def casts_of(cast: pd.DataFrame) -> dict[str, list[tuple[str, str | None]]]:
    casts = defaultdict(list)
    for movie, character, alias in cast[["movie", "character", "alias"]].itertuples(index=False):
        casts[movie].append((character, None if pd.isna(alias) else alias))
    return casts


def with_pronouns(characters: Iterable[tuple[str, str]], cast: pd.DataFrame) -> pd.DataFrame:
    """Rows of `CHARACTERS` for pairs of a movie and a name. Where casts disagree on a pronoun, there is none."""
    told = defaultdict(set)
    for movie, character, pronoun in cast[["movie", "character", "pronoun"]].dropna().itertuples(index=False):
        told[movie, fold(character)].add(pronoun)
    agreed = {key: pronouns.pop() for key, pronouns in told.items() if len(pronouns) == 1}
    rows = [(movie, name, agreed.get((movie, fold(name)))) for movie, name in sorted(set(characters))]
    return pd.DataFrame(rows, columns=list(CHARACTERS.columns), dtype="str")


def with_someone(captions: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """Rows of `SOMEONE_CAPTIONS`. A role's article goes with it: "The Engineer frowns" becomes "SOMEONE frowns"."""
    spans = defaultdict(list)
    for *key, start, end, character in mentions[[*CAPTION_KEY, "start", "end", "character"]].to_numpy().tolist():
        spans[tuple(key)].append((start, end, None if pd.isna(character) else character))
    someone, tagged = [], []
    for *key, text in captions[[*CAPTION_KEY, "text"]].to_numpy().tolist():
        wide, position = [], 0
        for start, end, character in sorted(spans.get(tuple(key), ())):
            role = not text.startswith(("SOMEONE", "["), start) and _ARTICLE.search(
                text, max(position, start - 4), start
            )
            wide.append((role.start() if role else start, end, character))
            position = end
        someone.append(replace_spans(text, [(start, end, "SOMEONE") for start, end, _ in wide]))
        tagged.append(replace_spans(text, [(a, b, f"SOMEONE<{name}>" if name else "SOMEONE") for a, b, name in wide]))
    return captions.assign(someone=someone, tagged=tagged)
