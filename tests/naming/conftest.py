"""Small movies written as scripts: who is in each clip, and whom its caption names."""

import numpy as np
import pandas as pd
import pytest

from mvad_names.identity.evidence import gather
from mvad_names.naming.movies import Movie
from mvad_names.naming.presence import presence
from mvad_names.tables.captions import MENTIONS


def looks(person: str) -> np.ndarray:
    """People are told apart by their first letter. `a2` is `a` from the side: alike, but a cluster of its own."""
    vector = np.zeros(40, np.float32)
    vector[ord(person[0]) - ord("a")] = 1
    if person[1:]:
        vector[26 + int(person[1:])] = 1
    return vector / np.linalg.norm(vector)


def make_movie(script, portraits=None, verb="walk", pronouns=None, speakers=None):
    """`script` has for each clip its faces (`"a b"`, the largest first) and its mentions (`"Ann ?"`; `?` is bare).

    Clips and videos are `c0`, `c1`...; a trajectory is `c0/a`; a cluster has its person's name. `pronouns` are the
    cast's, and `speakers` give the character who speaks in some of the clips.
    """
    ids = [f"c{index}" for index in range(len(script))]
    videos = pd.DataFrame({"video": ids, "width": 400, "height": 200, "fps": 25.0, "duration": 2.0})
    clips = pd.DataFrame({"clip": ids, "video": ids, "start": np.nan, "end": np.nan, "position": range(len(ids))})
    faces = [
        (clip, f"{clip}/{person}", person, 180, 20, 220, 20 + 80 / (1 + rank))
        for clip, (people, _) in zip(ids, script, strict=True)
        for rank, person in enumerate(people.split())
    ]
    faces = pd.DataFrame(faces, columns=["video", "trajectory", "cluster", "x_min", "y_min", "x_max", "y_max"])
    faces = faces.assign(
        movie="m", score=1.0, first_frame=0, last_frame=49, start=0.0, end=1.96, embedding=faces["cluster"].map(looks)
    )
    mentions = [
        (clip, 10 * rank, None if name == "?" else name)
        for clip, (_, names) in zip(ids, script, strict=True)
        for rank, name in enumerate(names.split())
    ]
    mentions = pd.DataFrame(mentions, columns=["clip", "start", "character"]).astype({"character": "str"})
    mentions = mentions.assign(movie="m", caption=0, verb=verb, role="subject", pronoun=None, split="train")
    mentions = mentions.assign(end=mentions["start"] + 3, origin="auto")
    portraits = portraits or {}
    photos = pd.DataFrame({"character": list(portraits), "embedding": [looks(p) for p in portraits.values()]})
    present = presence(clips, faces, videos)
    cast = pd.DataFrame((pronouns or {}).items(), columns=["character", "pronoun"])
    speaking = present.assign(character=present["clip"].map(speakers or {})).dropna(subset="character")
    evidence = gather(faces, faces, faces, 0.4, present, photos, cast, speaking).told(mentions)
    return Movie("m", videos, clips, mentions, faces, present, evidence)


@pytest.fixture(scope="session")
def movie():
    return make_movie


@pytest.fixture(scope="session")
def train_quickly():
    """Gives a project few steps of training, and a GloVe file of random vectors for its verbs."""

    def prepare(project):
        verbs = sorted({word for verb in MENTIONS.read(project.data)["verb"].dropna() for word in verb.split()})
        vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(len(verbs), 50)), verbs)
        vectors.to_csv(project.root / "glove.txt", sep=" ", header=False)
        project.set("train.verbs", "glove.txt")
        project.set("train.max_steps", 5)

    return prepare
