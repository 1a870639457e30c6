"""Trajectories in the formats of other tools: MOT, and CVAT for video 1.1."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from mvad_names.boxes import clip
from mvad_names.errors import UserError
from mvad_names.release.official import one_line, write_lines
from mvad_names.release.reader import Tables
from mvad_names.tables.naming import UNKNOWN, WRONG

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ATTRIBUTES = ("trajectory", "origin", "reviewers")


class Annotated(NamedTuple):
    """Rows of `videos` and of `trajectories`; each of the latter with `boxes`, one a frame."""

    video: dict[Any, Any]
    trajectories: list[dict[Any, Any]]


def write_boxes(movie: str, tables: Tables, folder: Path, kind: str, sides: list[str]) -> None:
    """Write each video's faces, but for those labelled wrong, below `folder`."""
    labels = [*tables.characters.character, UNKNOWN]
    for annotated in _by_video(tables, sides):
        WRITERS[kind](folder / _file_name(movie) / _file_name(annotated.video["video"]), annotated, labels)


def _by_video(tables: Tables, sides: list[str]) -> Iterator[Annotated]:
    faces: dict[str, list[dict[Any, Any]]] = {}
    for face in tables.trajectories.sort_values(["first_frame", "trajectory"]).to_dict("records"):
        if face["label"] != WRONG:
            faces.setdefault(face["video"], []).append(face)
    corners, rows = tables.boxes[sides].to_numpy(), tables.boxes.groupby("trajectory").indices
    for video in tables.videos.to_dict("records"):
        size = video["width"], video["height"]
        found = faces.get(video["video"], [])
        yield Annotated(video, [face | {"boxes": clip(corners[rows[face["trajectory"]]], *size)} for face in found])


def _file_name(name: str) -> str:
    if name in ("", "..") or Path(name).name != name:
        raise UserError(f"The release names a movie or video {name!r}, which no file can be called: it is damaged.")
    return name


def _write_mot(folder: Path, annotated: Annotated, labels: list[str]) -> None:
    """Frames, identities and classes count from 1. Pixels count from 0, as CVAT reads them."""
    lines = []
    for identity, face in enumerate(annotated.trajectories, 1):
        kind = labels.index(face["label"]) + 1
        for frame, (x, y, right, bottom) in enumerate(face["boxes"].tolist(), face["first_frame"] + 1):
            lines.append((frame, identity, f"{x:.2f},{y:.2f},{right - x:.2f},{bottom - y:.2f},1,{kind},1"))
    (folder / "gt").mkdir(parents=True, exist_ok=True)
    write_lines(folder / "gt/gt.txt", (f"{frame},{identity},{rest}" for frame, identity, rest in sorted(lines)))
    write_lines(folder / "gt/labels.txt", map(one_line, labels))
    video = annotated.video
    rate = round(video["fps"]) if video["fps"] >= 1 else 1  # CVAT refuses all but a whole number
    facts = {"name": one_line(video["video"]), "imDir": "img1", "frameRate": rate}
    facts |= {"seqLength": video["frames"], "imWidth": video["width"], "imHeight": video["height"], "imExt": ".jpg"}
    write_lines(folder / "seqinfo.ini", ["[Sequence]", *(f"{key}={value}" for key, value in facts.items())])


def _write_cvat(stem: Path, annotated: Annotated, labels: list[str]) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    write_lines(stem.with_name(f"{stem.name}.xml"), _cvat_lines(annotated, labels))


def _cvat_lines(annotated: Annotated, labels: list[str]) -> Iterator[str]:
    """Written as text: a tree of a film's boxes would take ten times the time and the memory."""
    video = annotated.video
    declared = "".join(
        f"<attribute><name>{name}</name><mutable>False</mutable><input_type>text</input_type>"
        "<default_value/><values/></attribute>"
        for name in ATTRIBUTES
    )
    yield '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n<version>1.1</version>\n<meta><task>'
    yield f"  <name>{escape(_legal(video['video']))}</name><size>{video['frames']}</size><mode>interpolation</mode>"
    yield f"  <start_frame>0</start_frame><stop_frame>{video['frames'] - 1}</stop_frame>\n  <labels>"
    for label in labels:
        yield f"    <label><name>{escape(_legal(label))}</name><attributes>{declared}</attributes></label>"
    yield "  </labels>"
    yield f"  <original_size><width>{video['width']}</width><height>{video['height']}</height></original_size>"
    yield "</task></meta>"
    for identity, face in enumerate(annotated.trajectories):
        source = "manual" if face["origin"] == "review" else "auto"
        yield f'<track id="{identity}" label={quoteattr(_legal(face["label"]))} source="{source}">'
        values = "".join(f'<attribute name="{key}">{escape(_legal(str(face[key])))}</attribute>' for key in ATTRIBUTES)
        boxes = face["boxes"].tolist()
        # A box marked `outside` ends the track. CVAT refuses one past the video's last frame.
        for frame, (x, y, right, bottom) in zip(
            range(face["first_frame"], video["frames"]), [*boxes, boxes[-1]], strict=False
        ):
            state = f'outside="{frame > face["last_frame"]:d}" occluded="0" keyframe="1"'
            corners = f'xtl="{x:.2f}" ytl="{y:.2f}" xbr="{right:.2f}" ybr="{bottom:.2f}"'
            yield f'  <box frame="{frame}" {state} {corners} z_order="0">{values}</box>'
        yield "</track>"
    yield "</annotations>"


def _legal(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


WRITERS: dict[str, Callable[[Path, Annotated, list[str]], None]] = {"mot": _write_mot, "cvat": _write_cvat}
