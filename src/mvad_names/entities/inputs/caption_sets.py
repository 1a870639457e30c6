"""Further caption sets for pre-training: ActivityNet Captions' JSON, or a sheet of videos and sentences."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from mvad_names.captions.ids import clip_id, seconds
from mvad_names.captions.sheets import read_sheet
from mvad_names.entities.events import PRETRAINING, Event
from mvad_names.entities.inputs.activitynet import CaptionSet, read_json
from mvad_names.entities.sentences import tokenize
from mvad_names.errors import UnusableFile, UserError

Row = tuple[str, str, list[float]]
"""A video, a sentence, and its two times or none."""


class _Video(BaseModel):
    duration: FiniteFloat | None = None
    timestamps: list[tuple[FiniteFloat, FiniteFloat]]
    sentences: list[str]


def read_caption_set(name: str, path: Path) -> CaptionSet:
    found = CaptionSet()
    rows = _json_rows(path, found.durations) if path.suffix.lower() == ".json" else _sheet_rows(path)
    for number, (video, sentence, times) in enumerate(rows):
        start, end = sorted(times) or (None, None)
        if tokens := tokenize(sentence):
            found.events.append(Event(name, video, str(number), PRETRAINING, start, end, tokens))
    return found


def _json_rows(path: Path, durations: dict[str, float]) -> Iterator[Row]:
    for video, entry in read_json(path, dict[str, _Video]).items():
        if len(entry.timestamps) != len(entry.sentences):
            raise UserError(f"{path}: {video} needs one pair of timestamps for each of its sentences.")
        if entry.duration:
            durations[video] = entry.duration
        for sentence, times in zip(entry.sentences, entry.timestamps, strict=True):
            yield video, sentence, list(times)


def _sheet_rows(path: Path) -> Iterator[Row]:
    try:
        sheet = read_sheet(path, ["video", "sentence"], ["start", "end"], {"video": ["clip"], "sentence": ["caption"]})
    except (UnusableFile, OSError) as error:
        raise UserError(f"The caption set {path} cannot be used: {error}.") from None
    for line, video, sentence, start, end in sheet.itertuples():
        times = [time for time in map(seconds, (start, end)) if time is not None]
        if (start or end) and len(times) < 2:
            raise UserError(f"{path}, line {line}: give both `start` and `end` in seconds, or neither.")
        yield clip_id(video), sentence, times
