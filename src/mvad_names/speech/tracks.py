"""Which sound tracks a transcription takes."""

import re
from pathlib import Path
from typing import NamedTuple

from mvad_names.errors import UserError
from mvad_names.speech.audio import Stream, Track, audio_streams

UNKNOWN_LANGUAGES = {"", "und", "mis", "mul", "nar", "qad"}  # broadcasters tag a description with the last two


class Tracks(NamedTuple):
    """With no `plain` mix, `described` is the narration alone."""

    described: Track
    plain: Track | None


def choose_tracks(video: Path, narration: str | None, described: str | None, plain: str | None) -> Tracks:
    """Each of the three is `FILE`, `FILE:N`, or the `N` of a stream of `video`. What is not named, its tags decide."""
    if narration:
        return Tracks(_named(narration, video, described=True), None)
    mix = _named(described, video, described=True) if described else _tagged(video)
    reference = _named(plain, video, described=False) if plain else _plain(video, mix)
    if reference.path.samefile(mix.path) and reference.stream == mix.stream:
        raise UserError(f"The described and the plain mix are both audio stream {mix.stream} of {mix.path}.")
    # Two dubs share their music, so they would align, and all the dialogue would pass for narration.
    if not plain and len(languages := {_language(mix), _language(reference)} - UNKNOWN_LANGUAGES) > 1:
        raise UserError(
            f"The two mixes are tagged {' and '.join(sorted(languages))}. Name a plain mix in the described one's "
            "language with --plain."
        )
    return Tracks(mix, reference)


def _language(track: Track) -> str:
    return audio_streams(track.path)[track.stream].language


def _named(name: str, video: Path, *, described: bool) -> Track:
    path, number = Path(name), None
    if not path.is_file() and (match := re.fullmatch(r"(?:(.+):)?([0-9]+)", name)):
        path, number = Path(match[1] or video), int(match[2])
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    streams = audio_streams(path)
    if (number or 0) >= len(streams):
        raise UserError(f"{path} has no audio stream {number or 0}. {_listed(streams)}")
    if number is None:
        number = next((stream.number for stream in streams if stream.described == described), 0)
    return Track(path, number)


def _tagged(video: Path) -> Track:
    streams = audio_streams(video)
    if len(tagged := [stream for stream in streams if stream.described]) != 1:
        raise UserError(
            f"{video.name} has {len(tagged) or 'no'} audio streams that are marked as description. {_listed(streams)} "
            "Name the track with --described or --narration."
        )
    return Track(video, tagged[0].number)


def _plain(video: Path, mix: Track) -> Track:
    """The video's first ordinary stream, in the described one's language if it has that."""
    language = _language(mix)
    taken = mix.stream if mix.path.samefile(video) else None
    others = [stream for stream in audio_streams(video) if stream.number != taken and not stream.described]
    if not others:
        raise UserError(
            f"{video.name} has no plain mix to compare with. Give one with --plain, or, if the track holds only the "
            "narrator, name it with --narration."
        )
    return Track(video, min(others, key=lambda stream: (stream.commentary, stream.language != language)).number)


def _listed(streams: list[Stream]) -> str:
    return f"Its streams are {'; '.join(map(str, streams))}." if streams else "It has no sound."
