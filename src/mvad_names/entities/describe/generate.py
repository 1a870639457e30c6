"""Sentences about a movie's clips from a pretrained model: one for each main person, or else one for the scene."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat, takewhile
from pathlib import Path

import pandas as pd

from mvad_names.entities.describe.prompts import ClipViews, describe_views
from mvad_names.entities.events import Event
from mvad_names.entities.inputs.windows import Map, map_windows
from mvad_names.models.describer import Tokens
from mvad_names.tables.entities import SENTENCES

JOINTS = {",", ".", "and", "as", "while", "that", "which", "with", "in", "on", "near", "next", "behind", "beside"}
JOINTS |= {"against", "under", "down", "through", "outdoors", "outside", "indoors"}
"""The words before which a sentence may end."""
COLOURS = {"black", "white", "gray", "grey", "red", "pink", "orange", "yellow", "green", "blue", "purple", "brown"}
VERBS = {"is", "stands", "sits", "holds", "looks", "walks"}
"""Those with which the model turns from the clothes to the action."""
SPECULATION = re.compile(r"\b(?:possibl|probabl|likely|perhaps|appear|seem|suggest|indicat|text\b|image|video)")
UNSEEN = re.compile(r"\b(?:walk|runn|in an?\b|outdoors|outside|indoors)")
"""A still of one person shows neither their movement nor the place that they are in, so the model invents both."""
FIRST_CHANCE = 0.25  # is enough for the first phrase, the main garment, where the doubt is only over a shade or a name


def generate_sentences(
    clips: Mapping[Event, ClipViews],
    videos: pd.DataFrame,
    folders: Mapping[str, Path],
    min_chance: float,
    parallel_map: Map,
) -> pd.DataFrame:
    """Rows of `SENTENCES`."""
    sentences = []
    for event, rows in map_windows(describe_views, clips, clips.__getitem__, videos, folders, parallel_map):
        for row in rows.to_dict("records"):
            tokens = list(zip(row["tokens"], row["chances"], strict=True))
            scene = pd.isna(row["trajectory"])
            if text := (scene_sentence if scene else person_sentence)(tokens, min_chance):
                sentences.append((event.id, row["trajectory"], row["frame"], text))
    return pd.DataFrame(sentences, columns=list(SENTENCES.columns))


def person_sentence(tokens: Tokens, min_chance: float) -> str:
    """From what follows "A person in". Empty if the model is sure of neither the clothes nor the action."""
    verb = next((place for place in range(len(tokens)) if _word_at(tokens, place) in VERBS), None)
    if verb is None:
        clothes = _sure(tokens, min_chance)
        return clothes and f"SOMEONE is in {clothes}."
    clothes, action = _sure([*tokens[:verb], (".", 1)], min_chance), _action(tokens[verb:], min_chance)
    if action:
        return f"SOMEONE, in {clothes}, {action}." if clothes else f"SOMEONE {action}."
    return clothes and f"SOMEONE is in {clothes}."


def scene_sentence(tokens: Tokens, min_chance: float) -> str:
    """From what follows "The scene shows"."""
    text = _sure(tokens, min_chance)
    return text and f"{text[0].upper()}{text[1:]}."


def _action(tokens: Tokens, min_chance: float) -> str:
    """The chance of "is" tells only whether more clothes might have come first, so it does not count."""
    tokens = [(text, 1 if text == " is" else chance) for text, chance in tokens]
    seen = takewhile(lambda phrase: not UNSEEN.search(_text(phrase)), _phrases(tokens))
    action = _until_doubt(seen, repeat(min_chance))
    return "" if action == "is" else action


def _sure(tokens: Tokens, min_chance: float) -> str:
    return _until_doubt(_phrases(tokens), chain([min(FIRST_CHANCE, min_chance)], repeat(min_chance)))


def _until_doubt(phrases: Iterable[Tokens], min_chances: Iterable[float]) -> str:
    """The phrases before the first that the model doubts. That is where it begins to make things up."""
    kept: Tokens = []
    for phrase, min_chance in zip(phrases, min_chances, strict=False):
        if min(chance for _, chance in phrase) < min_chance or SPECULATION.search(_text(phrase)):
            break
        kept += phrase
    return _text(kept).strip(" ,")


def _phrases(tokens: Tokens) -> Iterator[Tokens]:
    """Less a last one that the limit on tokens cut short."""
    first = 0
    for place in range(1, len(tokens)):
        word, before = _word_at(tokens, place), _word_at(tokens, place - 1)
        in_list_of_colours = before in COLOURS and word in {"and", ","}
        if word in JOINTS and before not in {*JOINTS, "is"} and not in_list_of_colours:
            yield tokens[first:place]
            first = place


def _word_at(tokens: Tokens, place: int) -> str | None:
    """The word or mark that begins at a token, which may be a whole word or only its first part."""
    word = re.match(r" (\w+)|([,.])", _text(tokens[place:]))
    return word and (word[1] or word[2])


def _text(tokens: Tokens) -> str:
    return "".join(text for text, _ in tokens)
