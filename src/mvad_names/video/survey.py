"""What a video's packets tell without decoding: its true length, where its picture starts, and its text streams."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
import pysubs2
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from mvad_names.video.container import SLACK_SECONDS, main_stream, open_media
from mvad_names.video.index import MAX_STREAM_GAP

MIN_LEAD_SECONDS = 0.1  # less is only the delay of an encoder
MAX_TEXT_BYTES = 20 * 10**6  # of all text streams together; the fullest are left out to keep within it
_SUFFIXES = {"subrip": ".srt", "srt": ".srt", "text": ".srt", "mov_text": ".srt", "webvtt": ".vtt", "ssa": ".ass"}
_SUFFIXES |= {"ass": ".ass"}
_LANGUAGES = {None, "und", "en", "eng"}
_DESCRIBES = re.compile(r"descri|\bAD\b|\bDVS\b", re.IGNORECASE)
Cue = tuple[int, int, bytes]  # start and end in milliseconds


class Survey(NamedTuple):
    duration: float  # seconds from the first frame to the end of the last
    lead: float  # seconds for which a player runs before it shows the first frame
    timecode: str  # of the first frame; empty if the file states none
    texts: dict[str, bytes]  # each stream as a subtitle file, by what follows the film's name: `.stream2.ad.srt`


def survey(path: Path, stated: float, thorough: bool) -> Survey:
    """Unless `thorough`, the `stated` duration is only doubted where headers are wrong by design."""
    with open_media(path) as file:
        video, zero = main_stream(file), (file.start_time or 0) / av.time_base
        format, tick = file.format.name.split(",")[0], float(video.time_base or 0)
        cues: dict[Stream, list[Cue]] = {stream: [] for stream in file.streams.subtitles if _is_wanted(stream)}
        measure = format.startswith("mpeg") or (thorough and format != "mov")  # MP4's header lists every frame
        stamps, first = _demux(file, video, cues, zero, to_the_end=measure)
        measured = _length(np.array(stamps) * tick, format.startswith("mpeg")) if measure and stamps[1:] else stated
        lead = first * tick - zero if first is not None else 0
        tags = (holder.metadata.get(key) for holder in (*file.streams, file) for key in ("timecode", "TIMECODE"))
        return Survey(
            measured if abs(measured - stated) > SLACK_SECONDS else stated,
            round(lead, 3) if lead > MIN_LEAD_SECONDS else 0.0,
            next(filter(None, tags), ""),
            dict(_as_file(stream, own) for stream, own in cues.items() if own),
        )


def _is_wanted(stream: Stream) -> bool:
    """Text, in English or no stated language, and neither a commentary nor the translation of a few lines."""
    aside = stream.disposition & (Disposition.comment | Disposition.forced)
    language = stream.language and stream.language.lower().partition("-")[0]
    return (decoder := stream.cctx) is not None and decoder.name in _SUFFIXES and language in _LANGUAGES and not aside


def _demux(
    file: InputContainer, video: Stream, cues: dict[Stream, list[Cue]], zero: float, to_the_end: bool
) -> tuple[list[int], int | None]:
    """Fill `cues`. Returns the video's timestamps, and that of its first whole picture."""
    stamps, first, sizes = [], None, dict.fromkeys(cues, 0)
    for stream in cues:
        stream.discard = Discard.default
    with suppress(av.FFmpegError, IndexError):  # the reader tells of damage
        for packet in file.demux(video, *cues):
            if not packet.size or (stamp := packet.dts if packet.pts is None else packet.pts) is None:
                continue
            if packet.stream is video:
                stamps.append(stamp)
                if first is None and packet.is_keyframe and not (packet.is_discard and video.start_time is None):
                    first = max(stamp, video.start_time or stamp) if not packet.is_discard else video.start_time
                if first is not None and not to_the_end:
                    if not cues:
                        break
                    video.discard = Discard.all
            elif packet.stream in sizes:
                start = 1000 * (float(stamp * packet.time_base) - zero)
                end = start + 1000 * float((packet.duration or 0) * packet.time_base)
                cues[packet.stream].append((round(start), round(end), bytes(packet)))
                sizes[packet.stream] += packet.size
                if sum(sizes.values()) > MAX_TEXT_BYTES:
                    del sizes[fullest := max(sizes, key=sizes.__getitem__)]
                    cues[fullest].clear()
    return stamps, first


def _length(seconds: np.ndarray, jumpy_clock: bool) -> float:
    """Small steps back are reordered frames, and cancel out. Where the clock starts anew, time goes on."""
    period = float(np.median(np.diff(np.unique(seconds)))) if np.ptp(seconds) else 0.0
    steps = np.diff(seconds)
    jumps = (steps < -max(1, 8 * period)) | (jumpy_clock & (steps > MAX_STREAM_GAP))
    return float(sum(np.ptp(run) + period for run in np.split(seconds, np.flatnonzero(jumps) + 1)))


def _as_file(stream: Stream, cues: list[Cue]) -> tuple[str, bytes]:
    """The packets hold each cue's text as its own format has it. FFmpeg's decoders would drop who speaks."""
    decoder = cast(av.CodecContext, stream.cctx)
    suffix = _SUFFIXES[codec := decoder.name]
    label = " ".join(stream.metadata.get(key, "") for key in ("title", "name", "handler_name"))
    describes = stream.disposition & (Disposition.descriptions | Disposition.visual_impaired) or _DESCRIBES.search(
        label
    )
    stamp = pysubs2.formats.get_format_class(suffix[1:]).ms_to_timestamp  # type: ignore[attr-defined]
    blocks = [{".ass": (decoder.extradata or b"").rstrip(b"\0\r\n") + b"\n", ".vtt": b"WEBVTT\n\n"}.get(suffix, b"")]
    for start, end, text in cues:
        first, last = (stamp(max(time, 0)).encode() for time in (start, end))
        if codec == "mov_text":  # a length, the text, and then its styles
            text = text[2 : 2 + int.from_bytes(text[:2])]
        if suffix == ".ass":  # its order in the script, its layer, and then the fields that follow the times
            layer, _, rest = text.partition(b",")[2].partition(b",")
            blocks.append(b"Dialogue: %b,%b,%b,%b\n" % (layer, first, last, rest))
        elif text.strip():
            blocks.append(b"%d\n%b --> %b\n%b\n\n" % (len(blocks), first, last, text.strip()))
    return f".stream{stream.index}{'.ad' if describes else ''}{suffix}", b"".join(blocks)
