"""All the captions and casts of a source, as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from mvad_names.captions.cast import CastEntry, read_cast
from mvad_names.captions.files import CaptionFile, corpus_lists, is_cast, is_companion, named_as_captions, parse_file
from mvad_names.captions.footage import Footage
from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.ids import natural
from mvad_names.captions.place import Clip, place
from mvad_names.captions.subtitled import passed_over
from mvad_names.errors import UnusableFile
from mvad_names.params.captions import IngestParams
from mvad_names.source.scan import SourceFile
from mvad_names.tables.captions import CAPTION_FILES, CAPTIONS, CAST, CLIPS
from mvad_names.tables.source import skipped
from mvad_names.tables.table import Table

Placed = list[tuple[Entry, Clip, str | None]]


@dataclass(frozen=True)
class Captions:
    """`usable` and `unusable` count whole caption and cast files; `skipped` also lists lines and stray files."""

    clips: pd.DataFrame
    captions: pd.DataFrame
    cast: pd.DataFrame
    files: pd.DataFrame
    skipped: pd.DataFrame
    usable: int
    unusable: int


class _Report:
    def __init__(self) -> None:
        self.rows: list[tuple[str | None, str, str, bool]] = []
        self.unusable = 0

    def add(self, file: SourceFile, cause: str, movie: str | None = None) -> None:
        self.rows.append((movie or file.movie, file.name, cause, False))

    def refuse(self, file: SourceFile, cause: str) -> None:
        self.add(file, cause)
        self.unusable += is_cast(file) or named_as_captions(file)


def read_captions(files: list[SourceFile], videos: pd.DataFrame, params: IngestParams) -> Captions:
    """Read what can be read of `files`, the source's files other than videos and portraits, and report the rest."""
    files = sorted((file for file in files if not is_companion(file)), key=lambda file: (file.name, file.given))
    footage = Footage(videos, {file.movie for file in files if file.movie})
    report = _Report()
    casts = _read_casts([file for file in files if is_cast(file)], report)
    placed = _place_files([file for file in files if not is_cast(file)], footage, params, report)

    clips: dict[tuple[str, str], Clip] = {}
    numbers: dict[tuple[str, str], dict[tuple[str, int], int]] = defaultdict(dict)
    pieces = []
    for file, rows in placed:
        # A caption that another file repeats is the same caption; one that its own file repeats is a second.
        repeats: Counter[tuple[str, str, str]] = Counter()
        keys = []
        for entry, clip, fault in rows:
            key = clip.movie, clip.clip
            if key not in clips and fault:
                report.add(file.source, f"line {entry.line}: {fault}", clip.movie)
            if key not in clips or clips[key].timeline is None:
                clips[key] = clip
            repeats[*key, entry.text] += 1
            number = numbers[key].setdefault((entry.text, repeats[*key, entry.text]), len(numbers[key]))
            keys.append((entry.span, *key, number))
        pieces += _pieces(file, keys)

    described = {(clip.movie, clip.video) for clip in clips.values()}
    described |= {(clip.movie, clip.timeline) for clip in clips.values() if clip.timeline != clip.movie}
    for movie, films in footage.of_movie.items():
        for video, _ in films.values():
            if (movie, video) not in described:
                clips.setdefault((movie, video), Clip(movie, video, video))
    ordered = _in_story_order(clips.values())
    captions = [(*row[:2], number, text) for row in ordered for (text, _), number in numbers[row[:2]].items()]
    return Captions(
        _frame(CLIPS, ordered),
        _frame(CAPTIONS, captions),
        _frame(CAST, [(movie, *pair) for movie in sorted(casts) for pair in casts[movie]]),
        _frame(CAPTION_FILES, pieces),
        _frame(skipped("ingest"), report.rows),
        usable=len(placed) + len(casts),
        unusable=report.unusable,
    )


def _read_casts(files: list[SourceFile], report: _Report) -> dict[str, list[CastEntry]]:
    casts: dict[str, list[CastEntry]] = {}
    replaced = {file.movie for file in files if file.given}
    for file in files:
        if file.movie is None:
            report.refuse(file, "a cast belongs to one movie; move it into that movie's folder")
        elif file.given or file.movie not in replaced:
            try:
                entries, faults = read_cast(file.path)
            except UnusableFile as error:
                report.refuse(file, str(error))
                continue
            casts[file.movie] = list(dict.fromkeys(casts.get(file.movie, []) + entries))
            for fault in faults:
                report.add(file, fault)
    return casts


def _place_files(
    files: list[SourceFile], footage: Footage, params: IngestParams, report: _Report
) -> list[tuple[CaptionFile, Placed]]:
    """The captions that count: those of usable files, less what a given file replaces."""
    lists, parsed = corpus_lists(files), []
    for file in files:
        try:
            if file.path not in lists.values():
                parsed.append(parse_file(file, footage.movies_with, lists))
        except UnusableFile as error:
            report.refuse(file, str(error))
    left_out = {file.source.path: cause for file, cause in passed_over(parsed, footage)}
    placed = []
    for caption_file in parsed:
        source = caption_file.source
        if source.path in left_out:
            report.add(source, left_out[source.path])
        elif rows := list(place(caption_file, footage, params)):
            placed.append((caption_file, rows))
        else:
            report.refuse(source, caption_file.parsed.faults[-1])

    replaced = {clip.movie for file, rows in placed if file.source.given for _, clip, _ in rows}
    kept = []
    for caption_file, rows in placed:
        if rows := [row for row in rows if caption_file.source.given or row[1].movie not in replaced]:
            kept.append((caption_file, rows))
            for fault in caption_file.parsed.faults:
                report.add(caption_file.source, fault)
    return kept


def _pieces(file: CaptionFile, keys: list[tuple[tuple[int, int], str, str, int]]) -> list[tuple[object, ...]]:
    """The file cut up into rows of `ingest/caption_files`."""
    content, encoding, lead = file.text
    name = f"given/{file.source.name}" if file.source.given and file.source.movie is None else file.source.name
    head = name, encoding, file.parsed.syntax
    rows: list[tuple[object, ...]] = []
    position = 0
    for (start, end), *key in keys:
        rows.append((*head, lead + content[position:start], content[start:end], *key))
        position, lead = end, ""
    return [*rows, (*head, content[position:], "", None, None, None)]


def _in_story_order(clips: Iterable[Clip]) -> list[tuple]:
    """The clips with their positions: by time on a film's clock, else by the numbers in their ids."""
    by_movie: dict[str, list[Clip]] = defaultdict(list)
    for clip in clips:
        by_movie[clip.movie].append(clip)
    rows = []
    for _, group in sorted(by_movie.items()):
        clocks = {name: natural(name) for name in {clip.timeline or clip.clip for clip in group}}
        group.sort(key=lambda c: (clocks[c.timeline or c.clip], c.film_start or 0, c.film_end or 0, c.clip))
        rows += [(*clip, position) for position, clip in enumerate(group)]
    return rows


def _frame(table: Table, rows: list) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(table.columns)) if rows else table.empty()
