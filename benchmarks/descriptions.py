"""Contact sheets of a project's generated descriptions, to judge them by looking.

python benchmarks/descriptions.py PROJECT FOLDER

A row is a clip: three of its frames, then each person's frame with their face boxed, over the description.
"""

import sys
import textwrap
from itertools import batched
from pathlib import Path

import pandas as pd
from PIL import Image, ImageDraw

from mvad_names.boxes import FACE
from mvad_names.entities.inputs.windows import frames_in, middles
from mvad_names.project.layout import Project
from mvad_names.tables.entities import DESCRIPTIONS, PEOPLE, SENTENCES
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES
from mvad_names.video.reader import Video

TILE, TEXT_HEIGHT, COLUMNS, ROWS = (400, 225), 50, 5, 5


def row_of(project: Project, clip: dict, faces: pd.DataFrame) -> Image.Image:
    row = Image.new("RGB", (COLUMNS * TILE[0], TILE[1] + TEXT_HEIGHT))
    with Video(project.source / clip["file"]) as video:
        frames = frames_in(video.times, *(None if pd.isna(clip[end]) else clip[end] for end in ("start", "end")))
        shown = [(frames[place], None) for place in middles(len(frames), 3)]
        shown += [(frame, box) for frame, *box in faces[["frame", *FACE]].itertuples(index=False)]
        pictures = {frame.index: Image.fromarray(frame.rgb()) for frame in video.at({index for index, _ in shown})}
    for column, (index, box) in enumerate(shown):
        picture = pictures[index].copy()
        if box:
            ImageDraw.Draw(picture).rectangle(box, outline="yellow", width=picture.width // 200)
        row.paste(picture.resize(TILE), (column * TILE[0], 0))
    ImageDraw.Draw(row).text((4, TILE[1]), textwrap.fill(f"{clip['clip']}: {clip['text']}", 180), font_size=22)
    return row


def main() -> None:
    project, folder = Project(Path(sys.argv[1]).resolve()), Path(sys.argv[2])
    descriptions, people, sentences, videos, boxes = (
        table.read(project.data) for table in (DESCRIPTIONS, PEOPLE, SENTENCES, VIDEOS, BOXES)
    )
    clips = descriptions.merge(videos, on=["movie", "video"], validate="many_to_one").to_dict("records")
    faces = sentences.merge(boxes, on=["trajectory", "frame"], validate="many_to_one")
    folder.mkdir(parents=True, exist_ok=True)
    for number, own in enumerate(batched(clips, ROWS, strict=False)):
        sheet = Image.new("RGB", (COLUMNS * TILE[0], ROWS * (TILE[1] + TEXT_HEIGHT)))
        for place, clip in enumerate(own):
            here = faces["event"] == f"{clip['movie']}/{clip['video']}/{clip['clip']}"
            row = row_of(project, clip, faces[here & faces["trajectory"].isin(people["trajectory"])])
            sheet.paste(row, (0, place * row.height))
        sheet.save(folder / f"{number}.png")


if __name__ == "__main__":
    main()
