import json

import mvad_names
from mvad_names.release.diff import describe, diff
from mvad_names.tables import captions, naming, source, tracks

ZOE = 'Zoë "Z" & Co'


def changes(old, new):
    return [tuple(change) for change in diff(mvad_names.load(old), mvad_names.load(new))]


def test_a_release_does_not_differ_from_its_copy(packed, copy):
    assert list(describe(diff(mvad_names.load(packed), mvad_names.load(copy)), 20)) == ["No changes."]


def test_labels_characters_splits_and_parameters_are_told(packed, repack, cli):
    new = repack(
        (naming.LABELS, lambda rows: rows.replace({"label": {"unknown": "Di"}})),
        (captions.CHARACTERS, lambda rows: rows[rows.character != "Cy"]),
        (captions.SPLIT, lambda rows: rows.replace({"split": {"test": "val"}})),
        parameters={"split": {"seed": 1}},
    )
    expected = [
        ("settings", None, "split.seed", 0, 1),
        ("characters", "HEIST", "Cy", "Cy", None),
        ("characters", "HEIST", "Di", None, "Di"),
        ("splits", "HEIST", "HEIST_DVS2", "test", "val"),
        ("labels", "HEIST", "HEIST/HEIST_DVS1/1", "unknown", "Di"),
    ]
    assert [
        tuple(json.loads(line).values()) for line in cli("diff", packed, new, "--json").stdout.splitlines()
    ] == expected
    assert list(describe(diff(mvad_names.load(packed), mvad_names.load(new)), 1))[2:] == [
        "characters: 1 added, 1 removed",
        "  removed HEIST: Cy",
        "  and 1 more; --all lists them",
        "splits: 1 changed",
        "  changed HEIST: HEIST_DVS2  'test' -> 'val'",
        "labels: 1 changed",
        "  changed HEIST/HEIST_DVS1/1  'unknown' -> 'Di'",
    ]


def test_faces_that_swap_ids_have_not_changed_label(packed, repack):
    swap = {"HEIST/HEIST_DVS1/0": "HEIST/HEIST_DVS1/1", "HEIST/HEIST_DVS1/1": "HEIST/HEIST_DVS1/0"}
    tables = (tracks.TRAJECTORIES, tracks.TRACKS, tracks.BOXES, naming.LABELS)
    assert (
        changes(packed, repack(*((table, lambda rows: rows.replace({"trajectory": swap})) for table in tables))) == []
    )


def test_a_face_found_elsewhere_is_removed_and_added(packed, repack):
    def move(rows):
        rows.loc[rows.video == "film", ["y_min", "y_max"]] += 40
        return rows

    assert changes(packed, repack((tracks.BOXES, move))) == [
        ("faces", "Café <1>", "Café <1>/film/0", ZOE, None),
        ("faces", "Café <1>", "Café <1>/film/0", None, ZOE),
    ]


def test_splitting_a_trajectory_changes_the_label_of_one_piece(packed, repack):
    record = "HEIST/HEIST_DVS2/0.1 (was HEIST/HEIST_DVS2/0)"
    assert changes(repack((naming.PARTS, lambda rows: rows[:0])), packed) == [
        ("labels", "HEIST", record, "Bo", "Ana"),
        ("reviews", "HEIST", record, "reviewed by 1", "reviewed by 2"),
    ]


def test_a_new_movie_takes_one_line_and_a_hash_is_cut_short(packed, repack):
    without = [(table, lambda rows: rows[rows.movie == "HEIST"]) for table in (source.VIDEOS, captions.CLIPS)]
    old = repack(*without, weights={"face": {"kind": "vggface2", "sha256": "ab" * 32}})
    assert list(describe(diff(mvad_names.load(old), mvad_names.load(packed)), 20)) == [
        "settings: 1 changed",
        "  changed face weights  'abababab' -> 'face'",
        "movies: 1 added",
        "  added   Café <1>  videos 1, characters 2, clips 3, splits 2, captions 3, mentions 2, faces 1",
    ]


def test_one_version_with_two_contents_is_pointed_out(packed, copy, repack, cli):
    edit = (captions.SPLIT, lambda rows: rows.replace({"split": {"test": "val"}}))
    assert "but their files differ. Raise `release.version`" in cli("diff", packed, repack(edit)).stderr
    assert not cli("diff", packed, repack(edit, version="9.0.0")).stderr
    assert not cli("diff", packed, copy).stderr


def test_git_tags_in_place_of_folders_get_the_command_that_fetches_them(cli, tmp_path):
    done = cli("diff", "v0.1.0", "v0.2.0", cwd=tmp_path)
    assert done.returncode == 1
    assert "`dvc get . data/release --rev TAG --out FOLDER`" in done.stderr
