"""`mentions` and `split` as a project runs them, on captions alone."""

import pandas as pd
import pytest

from mvad_names.tables.captions import MENTIONS, SOMEONE_CAPTIONS
from mvad_names.tables.review import MENTION_DECISIONS

pytestmark = pytest.mark.slow


def run(project, *stages):
    return "".join(project.run("python", f"stages/{stage}.py").stdout for stage in stages)


def put(source, movie, sentences):
    (source / movie).mkdir()
    (source / movie / "captions.tsv").write_text("".join(f"c{n}\t{text}\n" for n, text in enumerate(sentences)))


def test_adding_a_movie_moves_no_clip_of_another_and_pins_hold(new_project, tmp_path):
    put(tmp_path, "second", ["Mara waves.", "Tom hugs Mara.", "Rain falls.", "SOMEONE sits."] * 10)
    (tmp_path / "second" / "split.csv").write_text("clip,split\nc0,test\n")
    project = new_project(tmp_path)
    run(project, "ingest", "mentions", "split")
    before = pd.read_parquet(project.data / "split" / "split.parquet")
    assert before["split"].value_counts().to_dict() == {"train": 24, "val": 3, "test": 3}
    assert before.set_index("clip").loc["c0", "split"] == "test"

    put(tmp_path, "first", ["Mara sits."] * 10)
    put(tmp_path, "empty", ["Rain falls."])
    run(project, "ingest", "mentions", "split")
    after = pd.read_parquet(project.data / "split" / "split.parquet")
    assert set(after["movie"]) == {"first", "second"}
    assert after[after["movie"] == "second"].reset_index(drop=True).equals(before)

    project.set("split.by", "movie")
    assert "No clip is in val" in run(project, "split")
    whole = pd.read_parquet(project.data / "split" / "split.parquet")
    assert set(zip(whole["movie"], whole["split"], strict=True)) == {("first", "train"), ("second", "test")}


def test_captions_that_mention_nobody_finish_and_say_so(new_project, tmp_path):
    put(tmp_path, "movie", ["Rain falls."])
    project = new_project(tmp_path)
    printed = run(project, "ingest", "mentions", "split")
    assert "No caption mentions anybody" in printed
    assert "No clip is in" not in printed
    assert pd.read_parquet(project.data / "split" / "split.parquet").empty


def test_a_corrected_mention_gets_its_verb(new_project, rows, tmp_path):
    put(tmp_path, "movie", ["Mara waves as the old man climbs a wall.", "Tom sits."])
    project = new_project(tmp_path)
    run(project, "ingest")
    place = {
        "movie": "movie",
        "clip": "c0",
        "before": "Mara waves as ",
        "words": "the old man",
        "after": " climbs a wall.",
    }
    decision = dict.fromkeys(MENTION_DECISIONS.columns) | place | {"occurrence": 0, "person": True, "character": "Abe"}
    MENTION_DECISIONS.write(project.data, pd.DataFrame([decision]))
    run(project, "mentions")
    assert rows(MENTIONS.read(project.data), "character verb origin") == [
        ("Mara", "wave", "auto"),
        ("Abe", "climb", "review"),
        ("Tom", "sit", "auto"),
    ]
    assert SOMEONE_CAPTIONS.read(project.data)["someone"][0] == "SOMEONE waves as SOMEONE climbs a wall."
