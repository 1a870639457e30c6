"""Running the grounders on requests, through the parallel map."""

import functools
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.cache import Result
from mvad_names.entities.events import Word
from mvad_names.entities.grounder.requests import Request
from mvad_names.entities.inputs.stills import Stills
from mvad_names.entities.inputs.windows import Map
from mvad_names.errors import loading
from mvad_names.files import sha256, stamp_of
from mvad_names.models.gpus import network
from mvad_names.parallel import Job
from mvad_names.params.entities import GrounderSizes
from mvad_names.tables.entities import CANDIDATES
lazy from mvad_names.entities.grounder.checkpoints import starting_model
lazy from mvad_names.entities.grounder.detr import DetrGrounder
lazy from mvad_names.entities.grounder.mdetr import MdetrGrounder
lazy from mvad_names.models.state import read_state

DETR, START = "detr", "start"
FRAMES_A_JOB = 60  # a job takes no further request once it has so many, so a stopped run loses little

Prompt = tuple[list[str], tuple[str, ...], tuple[Word, ...]]
"""Members of the stills' archive, a sentence, and the words to box."""


@dataclass(frozen=True)
class Grounders:
    """The grounders at hand: DETR, MDETR as it starts, and each fine-tuned seed in `folder`."""

    sizes: GrounderSizes
    checkpoint: Path | None
    folder: Path

    @property
    def seeds(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("seed-*.safetensors"))

    @property
    def best(self) -> list[str]:
        """Those whose vote is the answer."""
        return self.seeds or [START if self.checkpoint else DETR]

    def weights(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def identity(self, name: str) -> object:
        """All that a grounder's answers depend on."""
        if name == DETR:
            return name
        files = [self.checkpoint, None if name == START else self.weights(name)]
        return [self.sizes.model_dump(include={"small", "image_size"}), [file and sha256(file) for file in files]]


def predict_boxes(
    grounders: Grounders, names: Sequence[str], requests: Sequence[Request], stills: Stills, parallel_map: Map
) -> pd.DataFrame:
    """Rows of `CANDIDATES`: the best grounders answer every request, the others those that compare them."""
    # Small models share their encoders' work, so they go together. Large ones take turns, to bound memory.
    small = tuple(name for name in names if name != DETR and grounders.sizes.small)
    groups = [(name,) for name in names if name not in small] + [small] * bool(small)
    identities = {name: grounders.identity(name) for name in names}
    jobs, chunks = [], {}
    for group in groups:
        own = [request for request in requests if request.compared or set(group) & set(grounders.best)]
        for chunk in _chunks(own):
            members = [[stills.member(request.shown, frame) for frame in request.frames] for request in chunk]
            prompts = [
                ([member.filename for member in shown], request.tokens, request.words)
                for request, shown in zip(chunk, members, strict=True)
            ]
            content = [(member.CRC, member.file_size) for shown in members for member in shown]
            key = [[identities[name] for name in group], prompts, content]
            args = (grounders, group, key[0], stills.path, prompts)
            # Equal lengths keep the jobs in order, so a worker loads each model once.
            jobs.append(Job(chunk[0].shown.movie, chunk[0].shown.video, key, args, FRAMES_A_JOB))
            chunks[id(jobs[-1])] = group, chunk
    tables = [CANDIDATES.empty()]
    for job, result in parallel_map(ground_prompts, jobs):
        group, chunk = chunks[id(job)]
        rows = [
            (str(request.sentence), request.event.id, name, *word, word in request.queries, frame)
            for request in chunk
            for name in group
            for frame in request.frames
            for word in request.words
        ]
        tables.append(pd.DataFrame(rows, columns=list(CANDIDATES.columns)[: len(rows[0])]).assign(**result["boxes"]))
    return pd.concat(tables, ignore_index=True)


def ground_prompts(
    grounders: Grounders, group: tuple[str, ...], identity: object, stills: Path, prompts: list[Prompt]
) -> Result:
    """A score and a box for each prompt, grounder, frame and word, in that order."""
    archive = _open(stills, str(stamp_of(stills)))
    found = np.concatenate(
        [
            _grounder()(grounders, group, str(identity), list(map(archive.read, members)), tokens, words)
            for members, tokens, words in prompts
        ]
    )
    corners = boxes.clip(boxes.around(found[:, 1:3], found[:, 3:]), 1, 1)
    return {"boxes": pd.DataFrame(np.column_stack([found[:, 0], corners]), columns=["score", *boxes.FACE])}


@network
def _grounder() -> Callable[..., NDArray[np.float32]]:
    """Holds one group at a time, where `network` alone would keep all that it has loaded."""

    def ground(grounders: Grounders, group: tuple[str, ...], identity: str, *prompt: Any) -> NDArray[np.float32]:
        return np.concatenate([model.ground(*prompt).reshape(-1, 5) for model in _load(grounders, group, identity)])

    return ground


def _chunks(requests: Sequence[Request]) -> Iterator[list[Request]]:
    """Requests on one video go together, and those on one event follow each other."""
    ordered = sorted(requests, key=lambda request: request.shown.id)
    for _, own in groupby(ordered, lambda request: (request.shown.movie, request.shown.video)):
        chunk: list[Request] = []
        for request in own:
            if sum(len(earlier.frames) for earlier in chunk) >= FRAMES_A_JOB:
                yield chunk
                chunk = []
            chunk.append(request)
        yield chunk


# A cluster's workers outlive a run, so both caches are also keyed by what the files hold.
@functools.lru_cache(1)
def _open(path: Path, stamp: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


@functools.lru_cache(1)
def _load(grounders: Grounders, group: tuple[str, ...], identity: str) -> list[DetrGrounder | MdetrGrounder]:
    def load(name: str) -> DetrGrounder | MdetrGrounder:
        if name == DETR:
            return DetrGrounder()
        model = starting_model(grounders.sizes, grounders.checkpoint, seed=0)
        if name != START:
            model.load_state_dict(read_state(grounders.weights(name)), strict=False)
        return MdetrGrounder(model)

    with loading("The grounder"):
        return list(map(load, group))
