"""Which captions of a source count: each file's descriptions and dialogue, less those that another file outranks."""

from collections import defaultdict
from dataclasses import dataclass, field

from mvad_names.captions.dialogue import Turn, tell_apart
from mvad_names.captions.files import CaptionFile
from mvad_names.captions.place import Placed
from mvad_names.captions.subtitled import DESCRIBES, SPEAKS, Subject, marks, passed_over


@dataclass
class Part:
    """What one file holds of one kind for one movie. Dialogue has a row for each turn that shows a speaker."""

    file: CaptionFile
    subject: Subject | None
    movie: str
    dialogue: bool
    cues: int = 0
    rows: list[Placed] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    left_out: str | None = None
    """Why it does not count; empty where there is nothing to report."""

    def add(self, row: Placed, turns: list[Turn] | None) -> None:
        self.cues += 1
        if turns is None:
            self.rows.append(row)
        for turn in turns or ():
            start, end = row.window or (0, 0)
            window = round(start + turn.start * (end - start), 3), round(start + turn.end * (end - start), 3)
            self.rows.append(row._replace(window=window) if row.entry.is_cue else row)
            self.speakers.append(turn.speaker)


def choose(files: list[tuple[CaptionFile, Subject | None, list[Placed]]], names: dict[str, list[str]]) -> list[Part]:
    """`names` holds those of each movie's cast."""
    by_movie: dict[str, dict[int, list[Placed]]] = defaultdict(lambda: defaultdict(list))
    for number, (_, _, rows) in enumerate(files):
        for row in rows:
            by_movie[row.movie][number].append(row)
    parts: dict[tuple[int, str, bool], Part] = {}
    for movie, own in by_movie.items():
        entries = [([row.entry for row in rows], _marked(*files[number][:2])) for number, rows in own.items()]
        for (number, rows), kinds in zip(own.items(), tell_apart(entries, names.get(movie, ())), strict=True):
            for row, turns in zip(rows, kinds, strict=True):
                if (key := (number, movie, turns is not None)) not in parts:
                    parts[key] = Part(*files[number][:2], *key[1:])
                parts[key].add(row, turns)
    chosen = [parts[key] for key in sorted(parts)]
    _outrank(chosen)
    return chosen


def _marked(file: CaptionFile, subject: Subject | None) -> bool | None:
    words = marks(file.source, subject.name if subject and subject.film else "")
    return False if words & DESCRIBES else True if words & SPEAKS else None


def _outrank(parts: list[Part]) -> None:
    rivals: dict[tuple[bool, bool, str, str], list[Part]] = defaultdict(list)
    for part in parts:
        if part.dialogue and part.subject and not part.subject.film:
            part.left_out = "it holds dialogue, and its name fits no video"
        elif part.subject:
            rivals[part.dialogue, part.file.source.given, part.movie, part.subject.name].append(part)
    for (dialogue, _, _, film), group in rivals.items():
        if dialogue:  # translations say the same, so one is enough
            causes = {id(part.file): "" for part in sorted(group, key=lambda part: -len(part.rows))[1:]}
        else:
            causes = {id(file): cause for file, cause in passed_over([part.file for part in group], film)}
        for part in group:
            part.left_out = causes.get(id(part.file))
    _replace_with_given(parts)


def _replace_with_given(parts: list[Part]) -> None:
    """The project's captions replace all of a movie's in the source. `film.ad.srt` replaces only those of its film."""
    movies, films = set(), set()
    for part in parts:
        if part.file.source.given and part.left_out is None:
            if part.subject and part.subject.film and _marked(part.file, part.subject) is False:
                films.add((part.movie, part.subject.name))
            else:
                movies.add((part.movie, part.dialogue))
    for part in parts:
        if not part.file.source.given:
            rows = [row for row in part.rows if part.dialogue or (part.movie, row.name) not in films]
            if (part.movie, part.dialogue) in movies or (part.rows and not rows):
                part.left_out = ""
            else:
                part.rows = rows
