"""The release stage and its commands on made-up tables: by default the paper's 92 movies and 46,000 clips.

python benchmarks/release.py [--movies 92] [--only stage verify]
"""

import argparse
import json
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from run import timed

CLIPS, FRAMES, FACES, LENGTH, CAST, FPS = 500, 156, 3, 48, 15, 24  # a movie's clips, a clip's frames and faces, ...


def movie_tables(movie, random):
    import numpy as np
    import pandas as pd

    from mvad_names import boxes
    from mvad_names.tables import captions, naming, source, tracks

    names = np.array([f"Person {number}" for number in range(CAST)])
    videos = pd.DataFrame({"movie": movie, "video": [f"{movie}_DVS{number}" for number in range(CLIPS)]})
    videos = videos.assign(
        file=movie + "/" + videos.video + ".avi", sha256=[random.bytes(32).hex() for _ in range(CLIPS)]
    )
    videos = videos.assign(width=1280, height=720, pixel_aspect=1.0, fps=FPS, duration=FRAMES / FPS)
    frames = videos[["movie", "video"]].merge(pd.DataFrame({"frame": range(FRAMES)}), how="cross")

    faces = videos[["movie", "video"]].merge(pd.DataFrame({"number": range(FACES)}), how="cross")
    faces["trajectory"] = movie + "/" + faces.video + "/" + faces.number.astype(str)
    faces = faces.assign(first_frame=faces.number * LENGTH, last_frame=(faces.number + 1) * LENGTH - 1)
    faces["label"] = faces["train_label"] = random.choice([*names, *["unknown"] * 5], len(faces))
    faces = faces.assign(origin="auto", confidence=random.random(len(faces)), reviewers=0)
    faces = faces.assign(guess=None, guess_confidence=0.0, toss_up=False)
    seen = faces.merge(pd.DataFrame({"step": range(LENGTH)}), how="cross").assign(method="onet")
    seen["frame"] = seen.first_frame + seen.step
    seen[boxes.FACE] = boxes.around(random.normal([640, 300], 3, (len(seen), 2)), random.normal(90, 1, (len(seen), 1)))
    seen[boxes.BODY] = boxes.body(seen[boxes.FACE])
    cut = seen[seen.step % 16 == 0].assign(first_frame=lambda rows: rows.frame)
    cut["track"] = cut.trajectory + "/" + cut.frame.astype(str)

    clips = videos[["movie", "video"]].assign(clip=videos.video, caption=0, position=range(CLIPS))
    clips = clips.assign(
        character=random.choice(names, CLIPS), split=random.choice(["train"] * 8 + ["val", "test"], CLIPS)
    )
    rest = " walks across the room and looks out of the window."
    clips = clips.assign(
        text=clips.character + rest, someone="SOMEONE" + rest, tagged="SOMEONE<" + clips.character + ">" + rest
    )
    mentions = clips.assign(start=0, end=clips.character.str.len(), verb="walk", origin="auto")
    links = mentions.merge(
        cut[["video", "label", "trajectory", "track"]], left_on=["video", "character"], right_on=["video", "label"]
    )
    hidden = mentions[mentions.split != "train"]
    return [
        (source.VIDEOS, videos),
        (tracks.FRAMES, frames.assign(time=frames.frame / FPS)),
        (tracks.TRAJECTORIES, faces),
        (tracks.BOXES, seen.assign(time=seen.frame / FPS)),
        (tracks.TRACKS, cut),
        (captions.CLIPS, clips),
        (captions.SOMEONE_CAPTIONS, clips),
        (captions.SPLIT, clips),
        (captions.CHARACTERS, pd.DataFrame({"movie": movie, "character": names})),
        (captions.MENTIONS, mentions),
        (naming.LABELS, faces),
        (naming.CLIP_TRACKS, cut.assign(clip=cut.video)),
        (naming.LINKS, links),
        (naming.PARTS, faces[:0]),
        (naming.NAMES, mentions[:0]),
        (naming.PREDICTIONS, hidden.assign(method="frequent", people=FACES, guess=names[0], right=0.0)),
    ]


def make_up(data, movies):
    """Write what the earlier stages would have."""
    import numpy as np
    from made_up import write_movies

    from mvad_names.files import write_json
    from mvad_names.project.release import READING_STAGES
    from mvad_names.tables.source import skipped

    random = np.random.default_rng(0)

    def filled(movie):
        return ((table, rows.reindex(columns=list(table.columns))) for table, rows in movie_tables(movie, random))

    write_movies(data, ((movie, filled(movie)) for movie in (f"MOVIE_{number:04}" for number in range(movies))))
    for stage in READING_STAGES:
        skipped(stage).write(data, skipped(stage).empty())
    for name in ("models/detector", "models/face", "models/actions"):
        write_json(data / f"{name}.json", {"kind": "made-up", "sha256": "0" * 64})


def relabel(old, new):
    """A release whose every movie differs, so that `diff` can pass over none."""
    import pandas as pd

    from mvad_names.release.manifest import Provenance
    from mvad_names.release.pack import pack
    from mvad_names.release.reader import Release
    from mvad_names.tables.release import TABLES

    def movies(release):
        for movie in release.movies:
            tables = release.movie(movie)
            tables.trajectories.loc[pd.RangeIndex(10), "label"] = "wrong"
            yield movie, {name: getattr(tables, name) for name in TABLES}

    release = Release(old)
    pack(new, movies(release), Provenance(**release.manifest.model_dump()))


def apart(function, *arguments):
    """In a process of its own: a command's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(function, *arguments).result()


def main():
    commands = {
        "verify": ["verify", "data/release"],
        "diff": ["diff", "data/release", "other"],
        "timeline": ["export", "data/release", "out", "--format", "timeline"],
        "blind": ["export", "data/release", "out", "--format", "blind"],
        "score": ["score", "data/release", "data/evaluate/predictions.parquet"],
        "mot": ["export", "data/release", "out", "--format", "mot"],
        "cvat": ["export", "data/release", "out", "--format", "cvat"],
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movies", type=int, default=92)
    parser.add_argument("--only", nargs="*", choices=["stage", *commands], default=list(commands))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        timed("mvad-names", "init", root)
        apart(make_up, root / "data", options.movies)
        figures = {"stage": timed(sys.executable, "stages/release.py", cwd=root)}
        figures["rows"] = json.loads((root / "metrics/release.json").read_bytes())
        figures["release_mb"] = sum(path.stat().st_size for path in (root / "data/release").rglob("*.*")) // 10**6
        for name in (name for name in commands if name in options.only):
            if name == "diff":
                apart(relabel, root / "data/release", root / "other")
            figures[name] = timed("mvad-names", *commands[name], cwd=root)
            shutil.rmtree(root / "out", ignore_errors=True)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
