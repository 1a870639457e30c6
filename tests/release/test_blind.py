import re
import shutil
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mvad_names
from mvad_names.captions.mentions import with_someone
from mvad_names.errors import UserError
from mvad_names.project.release import release_movies
from mvad_names.release.blind import blind_starts
from mvad_names.release.export import export
from mvad_names.release.manifest import Provenance
from mvad_names.release.pack import pack
from mvad_names.release.score import read_predictions, score
from mvad_names.release.verify import verify
from mvad_names.tables import captions, naming

ZOE = 'Zoë "Z" & Co'


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def blind(packed, tmp_path_factory):
    export(mvad_names.load(packed), root := tmp_path_factory.mktemp("blind"), "blind")
    return mvad_names.load(root)


def test_a_blind_export_is_a_sound_release_that_keeps_what_train_tells(blind):
    assert list(verify(blind)) == []
    assert blind.captions.tagged.tolist() == [
        f"SOMEONE<{ZOE}> sits.",
        "Rain falls.",
        "SOMEONE leaves.",
        "SOMEONE<Ana> waves at SOMEONE<Bo>.",
        "SOMEONE follows SOMEONE.",
    ]
    assert blind.characters.character.tolist() == [ZOE, "Ana", "Bo"]
    assert blind.trajectories.label.tolist() == [ZOE, "Ana", "unknown", "unknown", "unknown", "wrong"]
    assert blind.links.track.tolist() == ["Café <1>/film/0/8", "HEIST/HEIST_DVS1/0/0", "HEIST/HEIST_DVS1/0/16"]
    assert pd.read_csv(blind.root / "template.csv")[["clip", "start", "split"]].to_numpy().tolist() == [
        ["lost", 0, "val"],
        ["HEIST_DVS2", 0, "test"],
        ["HEIST_DVS2", 16, "test"],
    ]


@pytest.mark.parametrize(
    ("hidden", "learnt", "chance"), [(("Max", "Ana", "Bo"), "Max", 0.1), ((ZOE, "Wolfgang Amadeus", "Cy"), "Bo", 0.99)]
)
def test_no_byte_changes_with_the_hidden_names_or_with_what_was_learnt_from_them(
    run_tables, packed, blind, hidden, learnt, chance
):
    leader, follower, leaver = hidden
    texts = {"HEIST_DVS2": f"{follower} follows {leader}.", "lost": f"{leaver} leaves."}
    spans = [(0, follower), (len(follower) + 9, leader), (0, leaver)]
    with tempfile.TemporaryDirectory() as folder:
        data = shutil.copytree(run_tables, Path(folder) / "data")
        mentions, rows = captions.MENTIONS.read(data), captions.SOMEONE_CAPTIONS.read(data)
        changed = [[start, start + len(name), name, name.lower(), "review"] for start, name in spans]
        mentions = mentions.astype({"start": int, "end": int})
        mentions.loc[[2, 3, 5], ["start", "end", "character", "verb", "origin"]] = changed
        guessed = {"character": learnt, "confidence": chance}
        labels = naming.LABELS.read(data)
        for table, edited in [
            (captions.MENTIONS, mentions),
            (
                captions.SOMEONE_CAPTIONS,
                with_someone(rows.assign(text=rows["clip"].map(texts).fillna(rows.text)), mentions),
            ),
            (captions.CHARACTERS, pd.DataFrame({"movie": "HEIST", "character": [*{*hidden}]})),
            (naming.LABELS, labels.assign(label=labels.label.mask(labels.origin == "auto", learnt), confidence=chance)),
            (naming.PARTS, naming.PARTS.read(data).assign(label=[leader, follower], reviewers=[1, 3])),
            (naming.NAMES, mentions.assign(**guessed, trajectory=None, written=True)),
            (
                naming.PREDICTIONS,
                mentions.assign(**guessed, split="test", people=1, method="default", guess=learnt, right=1),
            ),
        ]:
            table.write(data, edited.reindex(columns=list(table.columns)))
        about = Provenance(**dict(mvad_names.load(packed).manifest))
        pack(data / "release", release_movies(data), about, naming.PREDICTIONS.read(data))
        assert files(data / "release") != files(packed)
        export(mvad_names.load(data / "release"), Path(folder) / "blind", "blind")
        assert files(Path(folder) / "blind") == files(blind.root)


def test_a_label_is_removed_if_a_hidden_clip_shows_the_face_or_may_have_given_the_name(repack, tmp_path):
    def labels(*edits):
        export(mvad_names.load(repack(*edits)), out := Path(tempfile.mkdtemp(dir=tmp_path)), "blind")
        return mvad_names.load(out).trajectories[["label", "train_label", "origin"]].to_numpy().tolist()

    # The clip holds the face's last two frames, and so the middle of none of its tracks.
    late = {"video": "film", "start": 2.9, "end": 4.0}
    moved = (
        captions.CLIPS,
        lambda rows: pd.concat([rows[rows["clip"] != "lost"], rows[rows["clip"] == "lost"].assign(**late)]),
    )
    assert labels(moved)[0] == ["unknown", "unknown", "auto"]
    assert labels((naming.LABELS, lambda rows: rows.replace("Ana", "Cy")))[1] == ["unknown", "unknown", "auto"]
    # Review named the faces of HEIST's test clip, from which an automatic label may have spread.
    automatic = naming.LABELS, lambda rows: rows.assign(origin=rows.origin.mask(rows.label == "Ana", "auto"))
    assert labels(automatic)[:2] == [[ZOE, ZOE, "auto"], ["unknown", "unknown", "auto"]]


def test_a_name_that_is_no_mention_is_masked_and_the_template_still_scores(repack, tmp_path):
    def with_sign(rows):
        sign = rows["clip"].map({"HEIST_DVS2": "Old signs say ANA, Hale and old Banana. "}).fillna("")
        return rows.assign(**{column: sign + rows[column] for column in ("text", "someone", "tagged")})

    def shifted(rows):
        shift = 40 * (rows["clip"] == "HEIST_DVS2")
        return rows.assign(start=rows.start + shift, end=rows.end + shift)

    cast = captions.CHARACTERS, lambda rows: rows.replace("Cy", "Old Cy Hale")
    release = mvad_names.load(repack((captions.SOMEONE_CAPTIONS, with_sign), (captions.MENTIONS, shifted), cast))
    export(release, tmp_path / "blind", "blind", ["HEIST"])
    assert not [path for path, content in files(tmp_path / "blind").items() if re.search(b"ANA,|Hale", content)]
    template = pd.read_csv(tmp_path / "blind/template.csv")
    assert set(template.text) == {"Old signs say [name], [name] and old Banana. SOMEONE follows SOMEONE."}
    assert template.start.tolist() == [45, 61]
    template.assign(guess="Bo").to_csv(tmp_path / "bo.csv")
    scores, faults = score(release, read_predictions(tmp_path / "bo.csv"))
    assert faults.empty and set(scores.accuracy) == {1}


def test_a_release_with_nothing_to_hide_is_refused(repack, tmp_path):
    release = mvad_names.load(repack((captions.SPLIT, lambda rows: rows.assign(split="train"))))
    with pytest.raises(UserError, match="No clip is in val or test"):
        export(release, tmp_path / "blind", "blind")


WORDS = st.sampled_from(["", " ", " sees ", " and the ", "The ", " SOMEONE ", "'s 😀 "])


@given(st.lists(st.tuples(WORDS, st.sampled_from(["Al", "SOMEONE", "[...]", "Night Nurse"])), min_size=1, max_size=5))
def test_each_mention_is_found_in_its_blind_caption(pieces):
    text, spans, key = "", [], {"movie": "m", "clip": "c", "caption": 0}
    for words, name in pieces:
        spans.append(key | {"start": len(text + words), "end": len(text := text + words + name), "character": "X"})
    mentions = pd.DataFrame(spans)
    rows = with_someone(pd.DataFrame([key | {"text": text}]), mentions)
    tagged = rows.someone[0]
    for start in reversed(blind_starts(mentions, rows, mentions[["movie", "character"]])):
        tagged = f"{tagged[: start + 7]}<X>{tagged[start + 7 :]}"
    assert tagged == rows.tagged[0]


@pytest.mark.slow
def test_no_byte_changes_when_the_hidden_names_are_shuffled_in_the_source(project, tmp_path):
    export(release := mvad_names.load(project.data / "release"), tmp_path / "before", "blind")
    (project.data / "given").mkdir(exist_ok=True)
    shutil.copy(release.root / "split.csv", project.data / "given")
    tables, answers = release.movie("Summer_Fair"), release.mentions.character.dropna().tolist()
    hidden, cast = {*tables.splits.query("split != 'train'")["clip"]}, tables.characters.character.tolist()
    other = dict(zip(cast, [*cast[1:], cast[0]], strict=True))
    path = project.data / "demo/movies/Summer_Fair/captions.tsv"
    lines = [
        re.sub("|".join(cast), lambda name: other[name[0]], line) if line.split("\t")[0] in hidden else line
        for line in path.read_text("utf-8").splitlines(keepends=True)
    ]
    path.write_text("".join(lines), "utf-8")
    project.repro()

    export(release := mvad_names.load(project.data / "release"), tmp_path / "after", "blind")
    assert release.mentions.character.dropna().tolist() != answers
    assert files(tmp_path / "after") == files(tmp_path / "before")
