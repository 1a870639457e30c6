"""Write the demo to a folder: the movies, their ground truth, and the same in ActivityNet Entities' format."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pysubs2
from PIL import Image

from mvad_names.demo import entities
from mvad_names.demo.footage import Camera, portrait
from mvad_names.demo.people import Person, cast_people
from mvad_names.demo.scenery import paint
from mvad_names.demo.script import FPS, Scene, write_script
from mvad_names.demo.sentences import Caption, write_caption
from mvad_names.demo.truth import TRUE_FACES, TRUE_MENTIONS, TRUE_PROPS
from mvad_names.errors import UserError
from mvad_names.files import write_json
from mvad_names.video.writer import write_video

CLIPS = 38
TITLES = ("Summer_Fair", "The_Long_Weekend", "Old_Friends")
"""In turn: a folder of clips with `captions.tsv`, a whole film with an SRT file, and clips with portraits too."""
PARTS = ("movies", "truth", "entities")
CUE_MARGIN = 0.1  # seconds between a cut and a cue


def draw_demo(folder: Path, seed: int = 0, movies: int = 3, clips: int = CLIPS) -> None:
    """Draw `movies` movies of `clips` clips each. A movie does not depend on how many others there are."""
    for part in PARTS:
        if (folder / part).exists():
            raise UserError(f"{folder / part} exists already; draw the demo in another folder, or remove that one.")
    faces, props, mentions = [], [], []
    annotations: dict[str, Any] = {}
    splits: dict[str, list[str]] = {split: [] for split in entities.SPLITS}
    for number in range(movies):
        rng = np.random.default_rng([seed, number])
        sequel, kind = divmod(number, len(TITLES))
        movie = TITLES[kind] + (f"_{sequel + 1}" if sequel else "")
        home, whole_film = folder / "movies" / movie, kind == 1
        people = cast_people(rng, number, seed)
        scenes = write_script(rng, people, clips)
        captions = {scene: write_caption(rng, scene) for scene in scenes if scene.subjects}
        settings = dict.fromkeys(scene.shots[0].setting for scene in scenes)
        backdrops = {setting: paint(setting, rng) for setting in settings}
        videos = {movie: scenes} if whole_film else {f"{movie}_{n:03}": [scene] for n, scene in enumerate(scenes, 1)}

        home.mkdir(parents=True)
        _write_cast(home, [person for person in people if not person.extra], portraits=kind == 2)
        if whole_film:
            _write_subtitles(home / f"{movie}.srt", scenes, captions)
        else:
            lines = [f"{video}\t{captions[scene].text}\n" for video, [scene] in videos.items() if scene in captions]
            (home / "captions.tsv").write_text("".join(lines), encoding="utf-8")

        for index, (video, shown) in enumerate(videos.items()):
            camera, shots = Camera(backdrops), [shot for scene in shown for shot in scene.shots]
            write_video(home / f"{video}.mp4", camera.film(shots), FPS)
            ids = {"movie": movie, "video": video}
            faces.append(pd.DataFrame(camera.faces).assign(**ids))
            props.append(pd.DataFrame(camera.props, columns=list(TRUE_PROPS.columns)).assign(**ids))
            mentions += [ids | row for row in _mention_rows(shown, captions)]
            split = entities.split_of(index)
            splits[split].append(video)
            annotations[video] = entities.annotate_video(rng, shots, faces[-1], props[-1], split)

    TRUE_FACES.write(folder, pd.concat(faces))
    TRUE_PROPS.write(folder, pd.concat(props))
    TRUE_MENTIONS.write(folder, pd.DataFrame(mentions))
    write_json(
        folder / "entities" / entities.ANNOTATIONS_FILE, {"vocab": entities.VOCABULARY, "annotations": annotations}
    )
    write_json(folder / "entities" / entities.SPLITS_FILE, splits)


def _write_cast(home: Path, characters: Sequence[Person], portraits: bool) -> None:
    pd.DataFrame({"character": [person.name for person in characters]}).to_csv(home / "cast.csv", index=False)
    for person in characters if portraits else ():
        (home / "portraits" / person.name).mkdir(parents=True)
        Image.fromarray(portrait(person)).save(home / "portraits" / person.name / "portrait.jpg", quality=92)


def _write_subtitles(path: Path, scenes: Sequence[Scene], captions: dict[Scene, Caption]) -> None:
    subtitles, end = pysubs2.SSAFile(), 0.0
    for scene in scenes:
        start, end = end, end + sum(shot.frames for shot in scene.shots) / FPS
        if scene in captions:
            times = pysubs2.make_time(s=start + CUE_MARGIN), pysubs2.make_time(s=end - CUE_MARGIN)
            subtitles.append(pysubs2.SSAEvent(*times, text=captions[scene].text))
    subtitles.save(str(path))


def _mention_rows(scenes: Sequence[Scene], captions: dict[Scene, Caption]) -> Iterator[dict[str, Any]]:
    for cue, scene in enumerate(scene for scene in scenes if scene in captions):
        text, spans = captions[scene]
        about = {"cue": cue, "text": text, "bare": scene.bare, "people": len(scene.shots[0].roles)}
        for role, (start, end) in zip(scene.subjects, spans, strict=True):
            yield about | {"start": start, "end": end, "person": role.person.name, "action": role.action.name}
