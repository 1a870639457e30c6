"""All the captions and casts of a source, as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from mvad_names.captions.cast import CastEntry, read_cast
from mvad_names.captions.choose import Part, choose
from mvad_names.captions.files import CaptionFile, corpus_lists, is_cast, is_companion, named_as_captions, parse_file
from mvad_names.captions.footage import Footage
from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.ids import natural
from mvad_names.captions.place import Clip, Placed, clip_of, place
from mvad_names.captions.subtitled import Subject, is_subtitles, subject_of
from mvad_names.captions.write import Key, pieces
from mvad_names.errors import UnusableFile
from mvad_names.params.captions import IngestParams
from mvad_names.source.scan import SourceFile
from mvad_names.tables.captions import CAPTION_FILES, CAPTIONS, CAST, CLIPS, DIALOGUE, KINDS, SPEAKING
from mvad_names.tables.source import skipped
from mvad_names.tables.table import Table


@dataclass(frozen=True)
class Captions:
    """`usable` and `unusable` count whole caption and cast files; `skipped` also lists lines and stray files."""

    clips: pd.DataFrame
    captions: pd.DataFrame
    dialogue: pd.DataFrame
    cast: pd.DataFrame
    files: pd.DataFrame
    kinds: pd.DataFrame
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


class _Clips:
    """Clips and their captions, as the files bring them."""

    def __init__(self) -> None:
        self.clips: dict[tuple[str, str], Clip] = {}
        self.numbers: dict[tuple[str, str], dict[tuple[str, int], int]] = defaultdict(dict)

    def add(self, captions: Iterable[tuple[Clip, str]]) -> Iterator[Key]:
        """A caption that another file repeats is the same caption; one that its own file repeats is a second."""
        repeats: Counter[tuple[str, str, str]] = Counter()
        for clip, text in captions:
            if (key := (clip.movie, clip.clip)) not in self.clips or self.clips[key].timeline is None:
                self.clips[key] = clip
            repeats[*key, text] += 1
            yield *key, self.numbers[key].setdefault((text, repeats[*key, text]), len(self.numbers[key]))

    def in_story_order(self, footage: Footage) -> list[tuple]:
        """With their positions, and with a clip for each video that no caption describes."""
        by_movie: dict[str, list[Clip]] = defaultdict(list)
        for clip in self.clips.values():
            by_movie[clip.movie].append(clip)
        rows = []
        for movie in sorted({*by_movie, *footage.movies}):
            clips, videos = by_movie[movie], footage.of(movie)
            described = {clip.video or clip.timeline for clip in clips if not clip.dialogue or clip.start is None}
            clips += [Clip(movie, v, v) for v, film in videos.films.items() if film.usable and v not in described]
            folders = {video: film.folders for video, film in videos.films.items() if videos.repeats_names}
            names = {clip.timeline or clip.clip for clip in clips}
            order = {name: natural("/".join((*folders.get(name, ()), name))) for name in names}
            clips.sort(key=lambda c: (order[c.timeline or c.clip], c.film_start or 0, c.film_end or 0, c.clip))
            rows += [(*clip, position) for position, clip in enumerate(clips)]
        return rows


def read_captions(
    files: list[SourceFile], videos: pd.DataFrame, params: IngestParams, one_film: bool = False
) -> Captions:
    """Read what can be read of `files`, the source's files other than videos and portraits, and report the rest.

    With `one_film`, the source is that film, and rows about other videos are passed over.
    """
    files = sorted((file for file in files if not is_companion(file)), key=lambda file: (file.name, file.given))
    footage, report = Footage(videos, {file.movie for file in files if file.movie}), _Report()
    casts = _read_casts([file for file in files if is_cast(file)], report)
    placed = list(_placed([file for file in files if not is_cast(file)], footage, params.offset, one_film, report))
    parts = choose(placed, {movie: [entry.alias or entry.character for entry in cast] for movie, cast in casts.items()})
    _report_faults(parts, report)

    counting = [part for part in parts if part.left_out is None]
    described = {part.movie for part in counting if not part.dialogue}
    found, lines = _Clips(), []
    named: dict[tuple[str, bool], tuple[CaptionFile, list[tuple[Entry, Key]]]] = {}
    for part in counting:
        clips = [clip_of(row, params, part.dialogue) for row in part.rows]
        if not part.dialogue:
            _report_missing_videos(part, clips, footage, found, report)
            entries = [row.entry for row in part.rows]
            keys = list(zip(entries, found.add(zip(clips, (e.text for e in entries), strict=True)), strict=True))
        elif part.movie in described:
            spoken = zip(clips, part.speakers, strict=True)
            lines += [(clip.movie, clip.video, clip.start, clip.end, speaker) for clip, speaker in spoken if clip.video]
            continue
        else:
            keys = _add_as_captions(part, clips, found)
        if keys:
            named.setdefault((part.file.source.name, part.file.source.given), (part.file, []))[1].extend(keys)

    ordered = found.in_story_order(footage)
    captions = [(*row[:2], number, text) for row in ordered for (text, _), number in found.numbers[row[:2]].items()]
    return Captions(
        _frame(CLIPS, ordered),
        _frame(CAPTIONS, captions),
        _frame(DIALOGUE, lines),
        _frame(CAST, [(movie, *entry) for movie in sorted(casts) for entry in casts[movie]]),
        _frame(CAPTION_FILES, [row for file, keys in named.values() for row in pieces(file, keys)]),
        _frame(KINDS, list(map(_kind, parts))),
        _frame(skipped("ingest"), report.rows),
        usable=len({id(part.file) for part in counting}) + len(casts),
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


def _placed(
    files: list[SourceFile], footage: Footage, offset: float, one_film: bool, report: _Report
) -> Iterator[tuple[CaptionFile, Subject | None, list[Placed]]]:
    lists = corpus_lists(files)
    for source in (file for file in files if file.path not in lists.values()):
        try:
            file = parse_file(source, footage.movies_with, lists)
            subject = subject_of(source, footage) if is_subtitles(file) else None
            if subject and not subject.film and subject.movie in footage.movies:
                example = next(iter(footage.movies[subject.movie].films)) + source.path.suffix
                raise UnusableFile(f"its name fits no one video; name it after its video, as in `{example}`")
            if not (rows := place(file, subject, footage, offset)):
                raise UnusableFile(file.parsed.faults[-1])
        except UnusableFile as error:
            report.refuse(source, str(error))
        else:
            yield file, subject, [row for row in rows if row.film or not one_film]


def _report_faults(parts: list[Part], report: _Report) -> None:
    for part in parts:
        if part.left_out:
            report.add(part.file.source, part.left_out)
    for file in {id(part.file): part.file for part in parts if part.left_out is None and part.rows}.values():
        for fault in file.parsed.faults:
            report.add(file.source, fault)


def _report_missing_videos(part: Part, clips: list[Clip], footage: Footage, known: _Clips, report: _Report) -> None:
    """Once for each clip. A movie with no video at all lacks none."""
    wanting: dict[str, Placed] = {}
    for row, clip in zip(part.rows, clips, strict=True):
        if not clip.video and part.movie in footage.movies and (clip.movie, clip.clip) not in known.clips:
            wanting.setdefault(clip.clip, row)
    for entry, movie, name, film, *_ in wanting.values():
        outside = film and film.usable and f"the cue lies outside `{name}`, which lasts {film.duration:.1f} s"
        report.add(part.file.source, f"line {entry.line}: {outside or f'no usable video is named `{name}`'}", movie)


def _add_as_captions(part: Part, clips: list[Clip], found: _Clips) -> list[tuple[Entry, Key]]:
    """In a movie with no descriptions, a line becomes "Joey speaks." Returns those whose label is to be filled in."""
    shown = [turn for turn in zip(part.rows, clips, part.speakers, strict=True) if turn[1].video]
    keys = list(found.add((clip, SPEAKING.format(speaker)) for _, clip, speaker in shown))
    hidden = {
        row.entry: key
        for (row, _, speaker), key in reversed(list(zip(shown, keys, strict=True)))
        if speaker == "SOMEONE" and row.entry.text.startswith(speaker)
    }
    return list(hidden.items())


def _kind(part: Part) -> tuple[object, ...]:
    used = len(part.rows) if part.left_out is None else 0
    kind = "dialogue" if part.dialogue else "descriptions"
    return part.movie, part.file.source.name, kind, part.cues, used, part.file.source.embedded


def _frame(table: Table, rows: list) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(table.columns)) if rows else table.empty()
