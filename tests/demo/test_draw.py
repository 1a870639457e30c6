import json
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pysubs2
import pytest
from click.testing import CliRunner

from mvad_names import boxes
from mvad_names.boxes import FACE
from mvad_names.cli.demo import command
from mvad_names.demo.draw import draw_demo
from mvad_names.demo.truth import TRUE_FACES, TRUE_MENTIONS, TRUE_PROPS, true_mentions, true_people
from mvad_names.errors import UserError
from mvad_names.models.state import read_state


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_seed_gives_the_same_bytes_and_another_seed_other_people(tmp_path):
    draw_demo(tmp_path / "first", seed=1, movies=1, clips=1)
    for name, seed in (("again", "1"), ("other", "2")):
        done = CliRunner().invoke(command, [str(tmp_path / name), "--seed", seed, "--movies", "1", "--clips", "1"])
        assert done.exit_code == 0, done.output
    first, other = contents(tmp_path / "first"), contents(tmp_path / "other")
    assert first == contents(tmp_path / "again")
    assert all(first[path] != other[path] for path in first if path.parts[0] == "movies")


def test_a_folder_that_holds_movies_is_left_alone(tmp_path):
    (tmp_path / "movies").mkdir()
    with pytest.raises(UserError, match="exists already"):
        draw_demo(tmp_path)
    assert not contents(tmp_path)


def test_the_movies_are_clips_a_whole_film_and_clips_with_portraits(drawn):
    movies = drawn / "movies"
    assert len(list(movies.glob("Summer_Fair/*.mp4"))) == 4
    assert len(list(movies.glob("The_Long_Weekend/*.mp4"))) == 1
    cast = pd.read_csv(movies / "Old_Friends/cast.csv").character
    assert {path.parent.name for path in movies.glob("Old_Friends/portraits/*/*.jpg")} == set(cast)


def test_true_mentions_are_those_of_the_caption_files(drawn):
    mentions = TRUE_MENTIONS.read(drawn)
    cues = pysubs2.load(str(drawn / "movies/The_Long_Weekend/The_Long_Weekend.srt"))
    written = {("The_Long_Weekend", number): cue.text for number, cue in enumerate(cues)}
    for path in drawn.glob("movies/*/captions.tsv"):
        written |= {(video, 0): text for video, text in pd.read_csv(path, sep="\t", header=None).to_numpy()}
    assert {(row.video, row.cue): row.text for row in mentions.itertuples()} == written
    assert [row.text[row.start : row.end] for row in mentions.itertuples()] == list(
        mentions.person.mask(mentions.bare, "SOMEONE")
    )


def test_each_cue_shows_its_people_doing_what_it_says(drawn):
    cues = pysubs2.load(str(drawn / "movies/The_Long_Weekend/The_Long_Weekend.srt"))
    with av.open(drawn / "movies/The_Long_Weekend/The_Long_Weekend.mp4") as video:
        times = [frame.time for frame in video.decode(video=0)]
    faces = TRUE_FACES.read(drawn, "The_Long_Weekend")
    assert faces.frame.nunique() == len(times)
    for row in TRUE_MENTIONS.read(drawn, "The_Long_Weekend").itertuples():
        shown = faces[faces.frame == np.searchsorted(times, cues[row.cue].start / 1000)]
        assert (row.person, row.action) in zip(shown.person, shown.action, strict=True)


@pytest.mark.slow
def test_stock_mtcnn_finds_the_faces_where_the_truth_has_them(drawn, monkeypatch):
    from facenet_pytorch import MTCNN

    monkeypatch.setattr("torch.load", lambda path: read_state(Path(path)))  # torch no longer opens its files
    detector, overlaps = MTCNN(min_face_size=40, keep_all=True), []
    for (movie, video), faces in TRUE_FACES.read(drawn, frame=9).groupby(["movie", "video"]):
        with av.open(drawn / f"movies/{movie}/{video}.mp4") as file:
            found, _ = detector.detect(list(file.decode(video=0))[9].to_image())
        overlaps += list(boxes.iou(faces[FACE].to_numpy()[:, None], found).max(axis=1))
    assert np.mean(np.array(overlaps) > 0.7) >= 0.9


def test_trajectories_get_the_person_that_most_of_their_frames_show(drawn):
    faces = TRUE_FACES.read(drawn, "The_Long_Weekend")
    lead, extra = faces[~faces.extra].head(1), faces[faces.extra].head(1)
    sky = lead.assign(x_min=0, y_min=0, x_max=30, y_max=30)
    found = pd.concat(
        [*(rows.assign(trajectory="mixed") for rows in (lead, lead, lead, extra)), extra.assign(trajectory="extra")]
    )
    people = true_people(drawn, pd.concat([found, sky.assign(trajectory="sky")])).set_index("trajectory")
    assert people.label.to_dict() == {"mixed": lead.person.item(), "extra": "unknown", "sky": "wrong"}
    assert people.purity.to_dict() == {"mixed": 0.75, "extra": 1, "sky": 0}


def test_cues_get_their_clip_ids_in_order_of_time(drawn):
    film = "The_Long_Weekend"
    clips = pd.DataFrame({"movie": film, "video": film, "clip": list("dcba"), "start": [9.0, 5, 3, 1]})
    assert dict(true_mentions(drawn, clips)[["cue", "clip"]].to_numpy()) == dict(enumerate("abcd"))


def test_entities_box_each_object_word_in_a_frame_of_width_720(drawn):
    document = json.loads((drawn / "entities/annotations.json").read_text())
    splits = json.loads((drawn / "entities/split_ids.json").read_text())
    videos = sorted(path.stem for path in drawn.glob("movies/*/*.mp4"))
    assert sorted(video for split in splits.values() for video in split) == sorted(document["annotations"]) == videos
    props, checked = TRUE_PROPS.read(drawn), 0
    for video, entry in document["annotations"].items():
        for segment in entry["segments"].values():
            start, end = segment["timestamps"]
            named = {place for place, token in enumerate(segment["tokens"]) if token in document["vocab"]}
            assert {place for [place] in segment["process_idx"]} == named
            columns = (segment[key] for key in ("process_clss", "frame_ind", "process_bnd_box"))
            for [name], part, box in zip(*columns, strict=True):
                if name not in ("man", "woman"):
                    frame = int(16 * (start + (end - start) * (part + 0.5) / 10) + 1e-6)
                    true = props[(props.video == video) & (props.frame == frame) & (props.prop == name)]
                    assert true[FACE].to_numpy()[0] * 720 / 640 == pytest.approx(box, abs=0.51)
                    checked += 1
    assert checked > 10
