import json
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest

import mvad_names
from mvad_names.errors import UserError
from mvad_names.release.manifest import checksums
from mvad_names.release.reader import Release
from mvad_names.release.verify import verify, verify_source
from mvad_names.tables.release import TABLES

ANA = "HEIST/HEIST_DVS1/0"


def faults(root):
    return list(verify(Release(root, allow_missing=True)))


def edit_manifest(root, **changes):
    manifest = json.loads((root / "manifest.json").read_bytes())
    (root / "manifest.json").write_text(json.dumps(manifest | changes))


def first_row(**values):
    def edit(rows):
        for column, value in values.items():
            rows.loc[0, column] = value
        return rows

    return edit


def test_a_release_is_sound_even_with_a_file_managers_litter(copy):
    (copy / "tables/boxes.parquet/.DS_Store").write_bytes(b"litter")
    assert faults(copy) == []


def test_changed_missing_and_added_files_are_named(copy):
    (copy / "official/test.txt").write_text("HEIST/HEIST_DVS1\n")
    (copy / "split.csv").unlink()
    (copy / "notes.txt").write_text("mine")
    assert faults(copy) == [
        "notes.txt: not in the manifest",
        "official/test.txt: its checksum is not the manifest's",
        "split.csv: missing",
    ]


@pytest.mark.parametrize(
    ("name", "edit", "fault"),
    [
        ("trajectories", first_row(label="Eve"), f"trajectory '{ANA}': the label 'Eve' is no character"),
        ("trajectories", first_row(label="Bo"), f"track '{ANA}/0': joins a mention of 'Ana' to a face of 'Bo'"),
        ("trajectories", first_row(reviewers=0), f"'{ANA}': is reviewed, but by nobody"),
        ("trajectories", first_row(confidence=2, origin="guess"), "the confidence 2.0 is not from 0 to 1"),
        ("videos", first_row(frames=30), f"'{ANA}': takes the frames 0 to 35 of a video of 30"),
        ("videos", first_row(sha256="0"), "'HEIST/HEIST_DVS1.mp4': the manifest and the videos table disagree"),
        ("boxes", lambda rows: rows.drop(index=7), f"'{ANA}': has 35 boxes for the frames 0 to 35"),
        ("boxes", first_row(x_max=0), f"'{ANA}', frame 0: the face box is empty"),
        ("boxes", first_row(frame=37), "frame 37: lies outside its trajectory's frames, 0 to 35"),
        ("tracks", first_row(first_frame=21), f"track '{ANA}/0': does not fit in its trajectory's frames"),
        ("tracks", first_row(trajectory=None), f"track '{ANA}/0': has no trajectory"),
        ("clips", lambda rows: rows[1:], "caption 0: clips has no row with clip 'HEIST_DVS1'"),
        ("clips", first_row(movie="OTHER"), "says that it is of the movie 'OTHER'"),
        ("mentions", first_row(end=99), "start 0: spans 0 to 99 of a caption of 16 characters"),
        ("appearances", first_row(clip="HEIST_DVS2"), "the track is of another video"),
        ("splits", lambda rows: pd.concat([rows, rows[:1].assign(split="test")]), "'HEIST_DVS1': occurs twice"),
        ("splits", lambda rows: rows[1:], "'HEIST_DVS1': mentions 'Ana', but is in no split"),
        ("splits", first_row(split="dev"), "'dev' is not train, val or test"),
        ("characters", first_row(tracks=9), "character 'Ana': is said to have 9 tracks, but has 3"),
    ],
)
def test_a_bad_record_is_named_though_the_checksums_agree(copy, name, edit, fault):
    table = TABLES[name].table
    pq.write_table(table.conform(edit(table.read(copy, "HEIST"))), table.shard(copy, "HEIST"))
    edit_manifest(copy, files=checksums(copy))
    found = faults(copy)
    assert any(fault in line for line in found), found


def test_a_truncated_table_is_named_and_the_other_movies_are_still_checked(copy):
    shard = TABLES["boxes"].table.shard(copy, "HEIST")
    shard.write_bytes(shard.read_bytes()[:100])
    TABLES["splits"].table.shard(copy, "Café <1>").unlink()
    found = "\n".join(faults(copy))
    assert "boxes of 'HEIST': cannot be read" in found
    assert "clip 'lost': mentions 'Max', but is in no split" in found


def test_a_release_that_lacks_a_movies_file_does_not_load(copy):
    TABLES["boxes"].table.shard(copy, "HEIST").unlink()
    with pytest.raises(UserError, match=r"lacks tables/boxes\.parquet/HEIST"):
        mvad_names.load(copy)


def test_a_table_without_a_column_is_named(copy):
    shard = TABLES["tracks"].table.shard(copy, "HEIST")
    pq.write_table(pq.read_table(shard).drop_columns("first_frame"), shard)
    assert any("tracks of 'HEIST': lacks the columns first_frame (int32)" in line for line in faults(copy))


def test_a_movie_that_the_manifest_omits_is_noticed(copy):
    edit_manifest(copy, movies=["Café <1>"])
    assert sum("belongs to no movie" in line for line in faults(copy)) == len(TABLES)


def test_the_source_is_told_from_the_annotated_one_by_content(packed, footage, tmp_path):
    own = shutil.copytree(footage, tmp_path / "own")
    (own / "HEIST/video").mkdir()
    (own / "HEIST/HEIST_DVS1.mp4").rename(own / "HEIST/video/HEIST_DVS1.mp4")
    assert list(verify_source(mvad_names.load(packed), own)) == []
    shutil.move(own / "Café <1>/film.mp4", own / "HEIST/HEIST_DVS2.mp4")
    assert list(verify_source(mvad_names.load(packed), own)) == [
        "video 'Café <1>/film.mp4': not in the source",
        "video 'HEIST/HEIST_DVS2.mp4': the source's copy is not the file that was annotated",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format": 2}', "format 2.*upgrade"), ('{"format": 1}', "damaged"), ('{"form', "damaged"), ("[]", "damaged")],
)
def test_a_newer_or_damaged_manifest_is_refused_in_one_line(tmp_path, content, message):
    (tmp_path / "manifest.json").write_text(content)
    with pytest.raises(UserError, match=message):
        mvad_names.load(tmp_path)


def test_the_command_exits_with_1_only_on_a_fault(copy, footage, cli):
    sound = cli("verify", copy, "--source", footage)
    assert (sound.returncode, sound.stdout.splitlines()[-1]) == (
        0,
        "The source holds all 3 videos that were annotated.",
    )
    (copy / "split.csv").unlink()
    faulty = cli("verify", copy)
    assert (faulty.returncode, faulty.stdout, faulty.stderr) == (1, "split.csv: missing\n", "heists 1.2.0: 1 fault.\n")
