"""Writes made-up tables into a project, so that the stages that decode no video can be run and timed at any size.

python benchmarks/made_up.py PROJECT [--movies 92] [--clips 500] [--faces 1.17] [--tracks 1] [--width 4096]

The defaults are the paper's size: 46,000 clips, about 30,000 mentions and 54,000 tracks. PROJECT comes from
`mvad-names init`; run a stage there as `python stages/cluster.py`. The outputs of `cluster`, `mentions` and `split`
are made up too, so any stage can be timed first.
"""

import argparse
import json
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names import boxes
from mvad_names.files import write_json
from mvad_names.tables import actions, captions, faces, review, source, tracks
from mvad_names.tables.table import Table
from mvad_names.video.jpeg import encode

FPS, CLIP_FRAMES, WIDTH, HEIGHT = 24, 156, 1280, 720
EXTRAS, OUT_OF_VIEW, BARE = 0.15, 0.1, 0.05
VERBS = """walk run jump wave look turn kick climb read drink lean kneel point nod frown grin stand sit open pull throw
lift drop crawl swim dance sing shout hold grab peer glance stare smile step enter follow shrug bow clap""".split()  # noqa: SIM905
NAMES = ["".join(parts) for parts in product("BDKLMNRTVZ", ["al", "en", "or", "ur", "is"], ["ina", "ek", "ova", "ian"])]


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def zipf(count):
    weights = 1 / np.arange(1, count + 1)
    return weights / weights.sum()


def make_faces(movie, videos, size, random):
    """One row a trajectory, with who it is (`person`, from `size.cast` on an extra) and what it does (`action`)."""
    clip = np.sort(random.integers(len(videos), size=round(size.faces * len(videos))))
    person = random.choice(size.cast, len(clip), p=zipf(size.cast))
    extra = random.random(len(clip)) < EXTRAS
    person[extra] = size.cast + random.integers(max(extra.sum() // 2, 1), size=extra.sum())
    rows = videos.iloc[clip][["movie", "video", "sha256"]].reset_index(drop=True).assign(person=person)
    # A second trajectory of one person is a later shot; all first ones share a frame.
    length = size.tracks * tracks.TRACK_FRAMES
    rows["shot"] = rows.groupby(["video", "person"]).cumcount()
    rows["first_frame"] = rows.shot * length
    rows = rows[rows.first_frame + length <= CLIP_FRAMES].reset_index(drop=True)
    rows["trajectory"] = f"{movie}/" + rows.video + "/" + rows.groupby("video").cumcount().astype(str)
    rows["last_frame"] = rows.first_frame + length - 1
    rows[boxes.FACE] = boxes.around(
        random.uniform([200, 200], [1080, 400], (len(rows), 2)), random.uniform(50, 200, (len(rows), 1))
    )
    return rows.assign(
        start=rows.first_frame / FPS,
        end=rows.last_frame / FPS,
        score=0.99,
        action=random.choice(len(VERBS), len(rows), p=zipf(len(VERBS))),
    )


def make_mentions(seen, names, size, random):
    """Two mentions for three clips, mostly of a face in view and its action, the larger faces more often."""
    cast = seen[seen.person < size.cast].drop_duplicates(["video", "person"])
    count = min(round(0.65 * size.clips), len(cast))
    height = (cast.y_max - cast.y_min).to_numpy()
    rows = cast.iloc[np.sort(random.choice(len(cast), count, replace=False, p=height / height.sum()))]
    person = np.where(
        random.random(count) < OUT_OF_VIEW, random.choice(size.cast, count, p=zipf(size.cast)), rows.person
    )
    rows = rows[["movie", "video"]].assign(character=names[person], verb=np.array(VERBS)[rows.action])
    rows = rows.assign(character=rows.character.mask(random.random(count) < BARE), clip=rows.video, caption=0)
    name, rest = rows.character.fillna("SOMEONE"), " " + rows.verb + "s by the window. "
    rows["text"], rows["someone"] = name + rest, "SOMEONE" + rest
    rows["tagged"] = ("SOMEONE<" + rows.character + ">").fillna("SOMEONE") + rest
    rows["start"] = rows.text.str.len().groupby(rows["clip"]).cumsum() - rows.text.str.len()
    return rows.assign(end=rows.start + name.str.len(), role="subject", pronoun=None, origin="auto")


def movie_tables(movie, size, looks_of_actions, random):
    """Each table with the movie's rows."""
    ids = [f"{movie}_DVS{number:05}" for number in range(size.clips)]
    videos = pd.DataFrame({"movie": movie, "video": ids, "sha256": [random.bytes(32).hex() for _ in ids]})
    videos = videos.assign(file=f"{movie}/" + videos.video + ".avi", width=WIDTH, height=HEIGHT, pixel_aspect=1.0)
    videos = videos.assign(fps=FPS, duration=CLIP_FRAMES / FPS)
    clips = videos.assign(clip=ids, position=range(size.clips), caption=0, timeline=None, dialogue=False)
    clips[["start", "end", "film_start", "film_end"]] = np.nan
    frames = videos[["movie", "video"]].merge(pd.DataFrame({"frame": range(CLIP_FRAMES)}), how="cross")

    seen = make_faces(movie, videos, size, random)
    steps = seen.merge(pd.DataFrame({"step": range(size.tracks * tracks.TRACK_FRAMES)}), how="cross")
    steps["frame"] = steps.first_frame + steps.step
    steps[boxes.FACE] += random.normal(0, 1, (len(steps), 4))
    steps[boxes.BODY] = boxes.body(steps[boxes.FACE])
    cut = steps[steps.step % tracks.TRACK_FRAMES == 0]
    cut = cut.assign(first_frame=cut.frame, track=cut.trajectory + "/" + cut.frame.astype(str))

    def features(means):
        return list(means + random.standard_normal(means.shape, np.float32))

    # One face in ten is turned away, and lies too far from the rest to join their cluster.
    turned = random.random(len(seen)) < 0.1
    looks = unit(random.standard_normal((seen.person.max() + 1, 512)))[seen.person]
    looks = unit(looks + np.where(turned, 1.4, 0.55)[:, None] * unit(random.standard_normal(looks.shape)))
    cluster = [f"{movie}/{number}" for number in pd.factorize(np.where(turned, -1 - seen.index, seen.person))[0]]
    flaws = list(np.outer(turned, [1, 0, 0]).astype(np.float32))

    def worn(width):
        return list(unit(random.random((seen.person.max() + 1, width), np.float32) ** 2)[seen.person])

    names = random.choice(NAMES, size.cast, replace=False)
    mentions = make_mentions(seen, names, size, random)
    said = mentions.groupby("clip")[["text", "someone", "tagged"]].sum().reindex(ids).fillna("Rain falls.")
    said = clips.assign(**{column: said[column].str.strip().to_numpy() for column in said})
    file = said.assign(file=f"{movie}/captions.tsv", encoding="utf-8", syntax="\t", raw=said.text)
    file = file.assign(cell=None, workbook=None)
    split = mentions[["movie", "clip"]].drop_duplicates()
    cast = pd.DataFrame({"movie": movie, "character": names, "alias": None, "pronoun": None})
    crop = encode(random.integers(256, size=(8, 8, 3), dtype=np.uint8).repeat(20, 0).repeat(20, 1), 80)
    return [
        (source.VIDEOS, videos),
        (captions.CLIPS, clips),
        (captions.CAPTIONS, said),
        (captions.CAST, cast),
        (captions.CAPTION_FILES, file.assign(before="\n" + said["clip"] + "\t")),
        (tracks.FRAMES, frames.assign(time=frames.frame / FPS, keyframe=frames.frame == 0)),
        (tracks.TRAJECTORIES, seen),
        (tracks.BOXES, steps.assign(time=steps.frame / FPS, method="onet")),
        (tracks.TRACKS, cut),
        (
            tracks.CROPS,
            seen.assign(
                frame=seen.first_frame,
                quality=0.8,
                jpeg=crop,
                landmarks=None,
                person_jpeg=None,
                person_face=None,
                backdrop=None,
            ),
        ),
        (faces.EMBEDDINGS, seen.assign(embedding=list(looks))),
        (faces.PERSONS, seen.assign(frame=seen.first_frame, embedding=worn(768))),
        (faces.APPEARANCE, seen.assign(costume=worn(486), backdrop=worn(486), flaws=flaws, quality=0.5, change=0.1)),
        (faces.CLUSTERS, seen.assign(cluster=cluster, distance=0.1, scene=0, person=1.0)),
        (faces.CUTS, pd.DataFrame({"movie": [movie], "distance": 0.4})),
        (
            actions.ACTIONS,
            cut.assign(
                mouth=random.uniform(0.03, 0.3, len(cut)), motion=1.0, feature=features(looks_of_actions[cut.action])
            ),
        ),
        (
            actions.BACKGROUNDS,
            pd.DataFrame({"movie": movie, "feature": features(np.zeros((20, size.width), np.float32))}),
        ),
        (captions.CHARACTERS, cast),
        (captions.MENTIONS, mentions),
        (captions.SOMEONE_CAPTIONS, said),
        (captions.SPLIT, split.assign(split=random.choice(["train", "val", "test"], len(split), p=[0.8, 0.1, 0.1]))),
    ]


def write_movies(data: Path, movies) -> dict[str, int]:
    """`movies` gives each name with its pairs of table and rows. Returns each table's number of rows."""
    whole, writers, counts = {}, {}, {}
    with ExitStack() as open_writers:
        for movie, tables in movies:
            for table, rows in tables:
                counts[table.name] = counts.get(table.name, 0) + len(rows)
                if not table.sharded:
                    whole.setdefault(table.name, (table, []))[1].append(rows[list(table.columns)])
                    continue
                if table.name not in writers:
                    writers[table.name] = open_writers.enter_context(table.writer(data))
                writers[table.name].add(movie, rows)
    for table, parts in whole.values():
        table.write(data, pd.concat(parts))
    return counts


def make_up(root: Path, size: argparse.Namespace) -> dict[str, int]:
    """Write the tables below `root/data`. Returns each one's number of rows."""
    data, random = root / "data", np.random.default_rng(size.seed)
    looks_of_actions = 0.4 * random.standard_normal((len(VERBS), size.width), np.float32)
    movies = (f"MOVIE_{number:03}" for number in range(size.movies))
    counts = write_movies(data, ((movie, movie_tables(movie, size, looks_of_actions, random)) for movie in movies))

    others = [value for module in (captions, faces, review, source, tracks) for value in vars(module).values()]
    others += [source.skipped(stage) for stage in ("ingest", "frames", "track", "embed", "actions")]
    for table in others:
        if isinstance(table, Table) and table.name not in counts:
            table.write(data, table.empty())
    for role, kind in (("detector", "mtcnn"), ("face", "facenet"), ("actions", "flow")):
        write_json(data / "models" / f"{role}.json", {"kind": kind, "sha256": "0" * 64})
    return counts


def sizes() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--movies", type=int, default=92)
    parser.add_argument("--clips", type=int, default=500, help="in each movie")
    parser.add_argument("--faces", type=float, default=1.17, help="trajectories in a clip, on average")
    parser.add_argument("--tracks", type=int, default=1, help="in each trajectory")
    parser.add_argument("--cast", type=int, default=15, help=f"characters in each movie, at most {len(NAMES)}")
    parser.add_argument("--width", type=int, default=4096, help="of the action features; 4096 is C3D's")
    parser.add_argument("--seed", type=int, default=0)
    return parser


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, parents=[sizes()], formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("project", type=Path)
    arguments = parser.parse_args()
    print(json.dumps(make_up(arguments.project, arguments)))
