"""A made-up feature film for the review benchmark: its tables, and who each face really is."""

from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.faces.cluster import cluster_movie
from mvad_names.project.decisions import snapshot
from mvad_names.tables import captions, faces, review, source, tracks

MOVIE, FPS, SHOT_FRAMES, SHOTS_A_CLIP = "Feature", 24, 72, 2
CHARACTERS, LOOKS, EXTRA_SHARE, WRONG_SHARE, MENTIONED = 25, 6, 0.12, 0.02, 0.3
SOMEONE_SHARE = 0.3  # of the faces, besides those that are mentioned by name
MENTIONS, CHARACTER_LIST, *UNSEEN = map(review.as_found, review.PEOPLE)
RANK, WIDTH = 40, 512
# Fitted to FaceNet on 266 trajectories of a television series; `review.py --real` prints both sets of figures.
SHARED, LOOK, NOISE, NOISE_SPREAD = 0.64, 0.5, 0.8, 0.25


def embeddings(person: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Who it is, plus one of their looks, plus noise that is far larger for some faces than for most."""

    def directions(count: int) -> np.ndarray:
        return rng.normal(size=(count, RANK)) / np.sqrt(RANK)

    people = directions(person.max() + 1)
    vectors = SHARED * directions(1) + people[person] / np.linalg.norm(people[person], axis=1, keepdims=True)
    vectors += LOOK * directions((person.max() + 1) * LOOKS)[person * LOOKS + rng.integers(LOOKS, size=len(person))]
    vectors += rng.lognormal(np.log(NOISE), NOISE_SPREAD, (len(person), 1)) * directions(len(person))
    vectors = vectors @ np.linalg.qr(rng.normal(size=(WIDTH, RANK)))[0].T
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def write_movie(data: Path, trajectories: int, seed: int, cut: float | None = None) -> dict[str, str]:
    """Write what the app reads, clustered by the pipeline's own code, and return each trajectory's true label.

    Screen time falls off as 1 / rank. An extra is seen twice on average, and false faces are of five kinds.
    """
    rng = np.random.default_rng(seed)
    extras, fame = round(trajectories * EXTRA_SHARE / 2), 1 / np.arange(1, CHARACTERS + 1)
    names = np.array([*(f"Character {number}" for number in range(CHARACTERS)), *["unknown"] * extras, *["wrong"] * 5])
    chance = [*fame / fame.sum() * (1 - EXTRA_SHARE - WRONG_SHARE), *[EXTRA_SHARE / extras] * extras]
    chance += [WRONG_SHARE / 5] * 5
    shots = [rng.choice(len(names), rng.choice([1, 1, 2, 3]), replace=False, p=chance) for _ in range(trajectories)]
    seen = [(shot, place, person) for shot, people in enumerate(shots) for place, person in enumerate(people)]
    rows = pd.DataFrame(seen[:trajectories], columns=["shot", "place", "person"])
    film = {"movie": MOVIE, "video": "film", "sha256": "0" * 64}
    left, first = 100 + 400 * rows["place"], rows["shot"] * SHOT_FRAMES
    rows = rows.assign(
        **film,
        **dict(zip(FACE, (left, 150, left + 180, 380), strict=True)),
        trajectory=[f"{MOVIE}/film/{number:05d}" for number in rows.index],
        first_frame=first,
        last_frame=first + SHOT_FRAMES - 1,
        start=first / FPS,
        end=(first + SHOT_FRAMES - 1) / FPS,
        score=1,
        clip=(rows["shot"] // SHOTS_A_CLIP).astype(str),
        character=names[rows["person"]],
        embedding=list(embeddings(rows["person"].to_numpy(), rng)),
    )
    nothing = {name: list(np.zeros((len(rows), 1), np.float32)) for name in ("costume", "backdrop", "flaws", "body")}
    clusters, cut = cluster_movie(rows.assign(quality=0.5, **nothing), cut)

    boxes = rows.drop(columns="embedding").merge(pd.DataFrame({"step": range(SHOT_FRAMES)}), how="cross")
    boxes["frame"] = boxes["first_frame"] + boxes["step"]
    boxes["time"] = boxes["frame"] / FPS
    boxes[FACE] += rng.normal(0, 3, (len(boxes), 4))
    clips = rows.groupby("clip", as_index=False).agg(start=("start", "min"), end=("end", "max")).assign(**film)
    draw = rng.random(len(rows))
    said = rows[(rows["person"] < CHARACTERS) & (draw < MENTIONED + SOMEONE_SHARE)]
    said = said.assign(character=said["character"].where(draw[said.index] < MENTIONED))
    words = said["character"].fillna("SOMEONE")
    said = said.assign(caption=said.groupby("clip").cumcount(), text=words + " looks up.", start=0, end=words.str.len())
    # Pictures of the size of real crops, all different, so that nothing is saved by compression.
    textures = (cv2.resize(rng.integers(0, 256, (24, 24, 3), np.uint8), (160, 160)) for _ in range(4 * len(rows)))
    jpegs = [cv2.imencode(".jpg", texture, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes() for texture in textures]
    picture = {"file": "film.mp4", "width": 1280, "height": 720, "pixel_aspect": 1, "fps": FPS}
    for table, content in (
        (source.VIDEOS, rows[:1].assign(**picture, duration=rows["end"].max())),
        (captions.CLIPS, clips.assign(position=clips["clip"].astype(int))),
        (captions.CAPTIONS, said),
        (MENTIONS, said.assign(origin="auto", role="subject")),
        (CHARACTER_LIST, said.dropna(subset="character").drop_duplicates("character")),
        (tracks.FRAMES, boxes.drop_duplicates("frame")),
        (tracks.BOXES, boxes),
        (tracks.TRAJECTORIES, rows),
        (
            tracks.CROPS,
            rows.loc[rows.index.repeat(4)].assign(
                jpeg=jpegs, landmarks=None, person_jpeg=None, person_face=None, backdrop=None
            ),
        ),
        (faces.EMBEDDINGS, rows),
        (faces.CLUSTERS, clusters.assign(person=1.0)),
        (faces.CUTS, rows[:1].assign(distance=cut)),
    ):
        table.write(data, content.assign(**{name: None for name in table.columns if name not in content}))
    for table in (source.PORTRAITS, *UNSEEN, captions.CAST, captions.SPLIT, faces.PORTRAIT_EMBEDDINGS):
        table.write(data, table.empty())
    for table in review.PEOPLE:
        table.write(data, review.as_found(table).read(data))
    snapshot(data / "review", data, rows)
    return dict(zip(rows["trajectory"], rows["character"], strict=True))
