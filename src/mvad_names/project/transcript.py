"""Transcribing a video of a project into `data/given/`. Work under way is kept in `.cache/`, so a run can resume."""

import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from mvad_names.captions.cast import read_cast
from mvad_names.captions.files import is_cast
from mvad_names.code import fingerprint
from mvad_names.errors import UnusableFile, UserError
from mvad_names.files import digest, read_memo, stamp_of, write_json
from mvad_names.models.pretrained import pretrained_folder
from mvad_names.progress import progress
from mvad_names.project.layout import Project
from mvad_names.source.scan import Listing, SourceFile, composed
from mvad_names.speech.align import align
from mvad_names.speech.audio import RATE, Sound, as_bytes, decode
from mvad_names.speech.cues import Cue, whole_sentences, window_cues, windows
from mvad_names.speech.names import Speller
from mvad_names.speech.subtract import narration
from mvad_names.speech.tracks import Tracks
from mvad_names.speech.voice import Span, find_speech
from mvad_names.speech.whisper import Whisper, check_model

MIN_SHARED = 0.5  # of the shorter mix; with less in common, the two are not of one film


class Transcript(NamedTuple):
    """`unmatched` are the seconds of the plain mix that the described one lacks."""

    cues: list[Cue]
    unmatched: float


def find_video(listing: Listing, name: str | None) -> SourceFile:
    """`name` is a video's path, or the end of it, with or without its extension. The only video needs none."""
    found = listing.videos
    if name and Path(name).is_file():
        found = [file for file in found if file.path.samefile(name)]
    elif name:
        ending = f"/{composed(Path(name).as_posix())}"
        paths = [composed("/".join(["", str(file.movie), *file.folders, file.path.name])) for file in found]
        found = [
            file for file, path in zip(found, paths, strict=True) if path.endswith((ending, ending + file.path.suffix))
        ]
    if not found:
        raise UserError(f"The project's source has no video{f' {name}' if name else ''}.")
    if len(found) > 1:
        raise UserError(f"{len(found)} videos could be meant. Name one, such as {found[0].name}.")
    return found[0]


def transcript_path(project: Project, video: SourceFile) -> Path:
    """`.ad` marks it as descriptions, whatever the narrator reads out."""
    return project.given.joinpath(str(video.movie), *video.folders, f"{video.path.stem}.ad.srt")


def cast_names(listing: Listing, movie: str | None) -> list[str]:
    """The characters, then their aliases."""
    entries = []
    for file in listing.texts:
        if file.movie == movie and is_cast(file):
            try:
                entries += read_cast(file.path)[0]
            except UnusableFile as error:
                raise UserError(f"{file.name}: {error}") from None
    return list(
        dict.fromkeys([entry.character for entry in entries] + [entry.alias for entry in entries if entry.alias])
    )


def work_folder(project: Project, tracks: Tracks) -> Path:
    sources = [[str(track.path.resolve()), stamp_of(track.path), track.stream] for track in tracks if track]
    return project.cache / "transcribe" / digest([fingerprint(Path(__file__)), sources])


def transcribe(tracks: Tracks, names: Sequence[str], model: str, folder: Path) -> Transcript:
    """Each step leaves its result in `folder`, and is not taken again."""
    check_model(weights := pretrained_folder(model))
    sound = Sound(folder / "narration")
    if not (speech := read_memo(folder / "speech.json")) or not sound.path.exists():
        unmatched = _write_narration(tracks, sound.path)
        write_json(folder / "speech.json", speech := {"unmatched": unmatched, "spans": find_speech(sound)})
    whisper, cues = cache(partial(Whisper, weights, names)), []
    for spans in progress("Transcribing", windows([Span(*span) for span in speech["spans"]])):
        memo = folder / f"{digest([str(weights), names, spans])}.json"
        if not (heard := read_memo(memo)):
            write_json(memo, heard := {"cues": window_cues(sound, spans, whisper().words)})
        cues += [Cue(*cue) for cue in heard["cues"]]
    spell = Speller(names)
    return Transcript([cue._replace(text=spell(cue.text)) for cue in whole_sentences(cues)], speech["unmatched"])


def _write_narration(tracks: Tracks, path: Path) -> float:
    """Returns the seconds of the plain mix that the described one lacks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not tracks.plain:
        decode(tracks.described, path)
        return 0
    plain, mix = decode(tracks.plain, path.with_name("plain")), decode(tracks.described, path.with_name("described"))
    described, pieces = align(plain, mix)
    if (shared := sum(piece.stop - piece.first for piece in pieces)) < MIN_SHARED * min(len(plain), len(mix)):
        shutil.rmtree(path.parent)
        raise UserError(
            "The described and the plain mix have too little sound in common. Are they of one film, in one language? "
            "If the track holds only the narrator, name it with --narration."
        )
    with path.open("wb") as file:
        for first, samples in narration(plain, described, pieces):
            file.seek(2 * first)
            file.write(as_bytes(samples))
    unmatched = (len(plain) - shared) / RATE
    for sound in (plain, mix):
        sound.path.unlink()
    return unmatched
