"""The demo's people and props in the format of ActivityNet Entities: a segment a shot, with a sentence on everyone."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.random import Generator

from mvad_names.boxes import FACE
from mvad_names.demo.actions import ACTIONS
from mvad_names.demo.script import FPS, WIDTH, Shot
from mvad_names.demo.sentences import predicate
from mvad_names.demo.truth import PERSON_BOX

ANNOTATIONS_FILE, SPLITS_FILE = "annotations.json", "split_ids.json"
ANNOTATED_WIDTH, SEGMENT_PARTS = 720, 10
TRAINING_PARTS = (0, 3, 6, 9)
NOUNS = {"he": "man", "she": "woman"}
VOCABULARY = [*NOUNS.values(), *(action.prop for action in ACTIONS if action.prop)]
SPLITS = ("training", "validation", "testing")
SPLIT_CYCLE = (0, 1, 0, 1, 0, 2, 1, 0)


def split_of(video_number: int) -> str:
    """A movie's first video trains, so a whole film does: it would outweigh all other held-out videos."""
    return SPLITS[SPLIT_CYCLE[video_number % len(SPLIT_CYCLE)]]


def annotate_video(
    rng: Generator, shots: Sequence[Shot], faces: pd.DataFrame, props: pd.DataFrame, split: str
) -> dict[str, Any]:
    """One entry of `annotations`, from a video's shots and its rows of the truth.

    A held-out word has a box on one frame, as in the real set. Training words are all boxed on the same few
    frames, or a grounder would learn that those left out are background.
    """
    box_of = _boxes_by_frame(faces, PERSON_BOX), _boxes_by_frame(props, FACE)
    segments, first = {}, 0
    for number, shot in enumerate(shots):
        tokens, objects = _describe(shot)
        middles = [first + int((part + 0.5) * shot.frames / SEGMENT_PARTS) for part in range(SEGMENT_PARTS)]
        annotated = [
            (index, part, box_of[is_prop][middles[part], name])
            for index, name, is_prop in objects
            for part in (TRAINING_PARTS if split == "training" else [int(rng.integers(SEGMENT_PARTS))])
        ]
        segments[str(number)] = {
            "timestamps": [first / FPS, (first + shot.frames) / FPS],
            "tokens": tokens,
            "process_clss": [[tokens[index]] for index, _, _ in annotated],
            "process_idx": [[index] for index, _, _ in annotated],
            "frame_ind": [part for _, part, _ in annotated],
            "process_bnd_box": [box for _, _, box in annotated],
            "crowds": [0] * len(annotated),
        }
        first += shot.frames
    return {"duration": first / FPS, "segments": segments}


def _describe(shot: Shot) -> tuple[list[str], list[tuple[int, str, bool]]]:
    """Tokens, from left to right, and for each object word: its index, whose it is, and whether it is the prop."""
    tokens: list[str] = []
    objects = []
    for role, link in zip(sorted(shot.roles, key=lambda role: role.x), ([], ["while"], ["and"]), strict=False):
        noun = NOUNS[role.person.pronoun]
        tokens += [*link, "another" if noun in tokens else "a", noun]
        objects.append((len(tokens) - 1, role.person.name, False))
        for word in predicate(role, role.action.phrases[0]).split():
            if word == role.action.prop:
                objects.append((len(tokens), role.person.name, True))
            tokens.append(word)
    return ["A", *tokens[1:]], objects


def _boxes_by_frame(rows: pd.DataFrame, columns: list[str]) -> dict[tuple[int, str], list[int]]:
    scaled = (rows[columns].to_numpy(float) * ANNOTATED_WIDTH / WIDTH).round().astype(int).tolist()
    return dict(zip(zip(rows["frame"], rows["person"], strict=True), scaled, strict=True))
