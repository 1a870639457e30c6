import json
import pickle
import pickletools
from xml.etree import ElementTree

import pytest

import mvad_names
from mvad_names.project.release import INPUTS
from mvad_names.release.official import video_keys
from mvad_names.release.verify import verify
from mvad_names.tables import captions, naming, source, tracks

CAFE, ZOE = "Café <1>", 'Zoë "Z" & Co'
FACES = (
    tracks.TRAJECTORIES,
    tracks.TRACKS,
    tracks.BOXES,
    naming.LABELS,
    naming.PARTS,
    naming.CLIP_TRACKS,
    naming.LINKS,
)


def rows(table, *columns):
    return [tuple(row) for row in table[list(columns)].to_numpy().tolist()]


def test_each_label_says_where_it_comes_from_and_a_split_trajectory_is_two(packed):
    found = mvad_names.load(packed).movie("HEIST").trajectories
    assert rows(found, "trajectory", "first_frame", "last_frame", "label", "origin", "reviewers") == [
        ("HEIST/HEIST_DVS1/0", 0, 35, "Ana", "review", 2),
        ("HEIST/HEIST_DVS1/1", 4, 19, "unknown", "auto", 0),
        ("HEIST/HEIST_DVS2/0.1", 0, 19, "Ana", "review", 2),
        ("HEIST/HEIST_DVS2/0.2", 20, 47, "Bo", "review", 1),
        ("HEIST/HEIST_DVS2/1", 0, 15, "wrong", "review", 1),
    ]


def test_a_track_across_a_split_is_dropped_and_a_mention_keeps_only_its_own_piece(packed):
    heist = mvad_names.load(packed).movie("HEIST")
    pieces = heist.tracks[heist.tracks.trajectory.str.contains(".", regex=False)]
    assert rows(pieces, "trajectory", "first_frame") == [("HEIST/HEIST_DVS2/0.1", 0), ("HEIST/HEIST_DVS2/0.2", 32)]
    assert heist.links[heist.links["clip"] == "HEIST_DVS2"].track.tolist() == ["HEIST/HEIST_DVS2/0/32"]
    assert heist.boxes[heist.boxes.trajectory == "HEIST/HEIST_DVS2/0.2"].frame.tolist() == list(range(20, 48))


def test_a_guess_is_kept_apart_from_what_the_caption_says(packed):
    mentions = mvad_names.load(packed).mentions
    assert rows(mentions[mentions.character.isna()], "clip", "guess", "guess_confidence") == [
        ("HEIST_DVS2", "Ana", 0.5)
    ]
    assert mentions.guess.notna().sum() == 1


def test_table_1_counts_as_the_paper_does(packed):
    table = json.loads((packed / "statistics/table1.json").read_bytes())
    assert [tuple(row.values()) for row in table["rows"]] == [
        ("Train clips", 2, 1, None),
        ("Val clips", 1, 0.5, None),
        ("Test clips", 1, 0.5, None),
        ("Mentioned characters", 4, 2, None),
        ("Annotated characters", 3, 1.5, None),
        ("Mentions", 5, 2.5, 1.2),
        ("Appearances", 5, 2.5, 1.7),
        ("Tracks", 8, 4, 2.7),
    ]
    assert list(table["movies"]["HEIST"].values()) == [1, 0, 1, 2, 2, 3, 3, 4]
    characters = mvad_names.load(packed).movie("HEIST").characters
    assert rows(characters, "character", "mentions", "appearances", "tracks") == [
        ("Ana", 1, 2, 3),
        ("Bo", 2, 1, 1),
        ("Cy", 0, 0, 0),
    ]


def test_figure_2_bins_characters_and_movies(packed):
    figure = json.loads((packed / "statistics/figure2.json").read_bytes())
    assert figure["characters"]["bins"][:3] == ["1", "2-4", "5-9"]
    assert {name: counts[:3] for name, counts in figure["characters"]["series"].items()} == {
        "mentions": [3, 1, 0],
        "appearances": [1, 2, 0],
        "tracks": [1, 2, 0],
    }
    assert [counts[:3] for counts in figure["movies"]["series"].values()] == [[0, 2, 0], [0, 2, 0]]
    numbers = ElementTree.parse(packed / "statistics/figure2.svg").iterfind(".//{*}text[@font-size='9']")
    assert [number.text for number in numbers] == ["3", "1", "1", "2", "1", "2", "2", "2"]


def test_the_pickle_has_the_official_shape_in_plain_python_2_types(packed):
    content = (packed / "official/mvad-names.pkl").read_bytes()
    official = pickle.loads(content)
    heist = official["HEIST"]
    assert {key: list(characters) for key, characters in heist["videos"].items()} == {
        "DVS1": ["Ana"],
        "DVS2": ["Ana", "Bo"],
    }
    assert [[box[0] for box in track] for track in heist["videos"]["DVS1"]["Ana"]] == [[*range(16)], [*range(16, 32)]]
    assert heist["videos"]["DVS2"]["Bo"][0][0] == (32, 36, 30, 56, 50)
    assert heist["characters"]["Ana"] == {key: heist["videos"][key]["Ana"] for key in ("DVS1", "DVS2")}
    assert official[CAFE]["characters"][ZOE]["film"] == official[CAFE]["videos"]["film"][ZOE]
    opcodes = {opcode for opcode, _, _ in pickletools.genops(content)}
    assert max(opcode.proto for opcode in opcodes) == 2
    assert not {opcode.name for opcode in opcodes} & {"GLOBAL", "REDUCE", "BINFLOAT"}


def test_the_official_captions_are_tagged_and_the_lists_name_each_split(packed):
    assert (packed / "official/captions/HEIST.tsv").read_text().splitlines() == [
        "HEIST_DVS1\tSOMEONE<Ana> waves at SOMEONE<Bo>.",
        "HEIST_DVS2\tSOMEONE<Bo> follows SOMEONE.",
    ]
    assert (packed / "official/test.txt").read_text() == "HEIST/HEIST_DVS2\n"
    assert "HEIST,HEIST_DVS2,test" in (packed / "split.csv").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("videos", "keys"),
    [(["A_B_DVS1", "A_B_DVS2"], ["DVS1", "DVS2"]), (["1_60", "2_60"], ["1_60", "2_60"]), (["a_"], ["a_"])],
)
def test_no_two_videos_share_a_key_in_the_pickle(videos, keys):
    assert list(video_keys(videos).values()) == keys


def test_the_order_of_the_stages_rows_changes_no_byte(packed, repack):
    again = repack(*((table, lambda rows: rows[::-1]) for table in INPUTS.values()))
    assert (again / "manifest.json").read_bytes() == (packed / "manifest.json").read_bytes()


@pytest.mark.parametrize("lacking", ["faces", "captions", "videos"])
def test_a_run_with_something_lacking_gives_a_sound_release(repack, lacking):
    emptied = {
        "faces": FACES,
        "captions": (captions.SOMEONE_CAPTIONS, captions.MENTIONS, captions.SPLIT, naming.LINKS, naming.NAMES),
        "videos": (*FACES, source.VIDEOS, tracks.FRAMES),
    }[lacking]
    edits = [(table, lambda rows: rows[:0]) for table in emptied]
    if lacking == "videos":
        edits.append((captions.CLIPS, lambda rows: rows.assign(video=None)))
    release = mvad_names.load(repack(*edits))
    assert list(verify(release)) == []
    assert (len(release.tracks), len(release.mentions)) == ((10, 0) if lacking == "captions" else (0, 6))
