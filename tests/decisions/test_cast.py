import re

import pandas as pd
import pytest

from mvad_names.captions.edit import replace_spans
from mvad_names.decisions.cast import new_names, rewrites, with_todays_names
from mvad_names.decisions.log import Log
from mvad_names.decisions.mentions import Corrector
from mvad_names.decisions.people import People, review_people
from mvad_names.decisions.records import CastChange, Mention, mark_face
from mvad_names.decisions.rows import cast_rows, face_rows, mention_rows
from mvad_names.tables.review import PEOPLE

VIDEOS = pd.DataFrame({"movie": ["Film"], "sha256": ["hash"]})


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path)


def change(log, character, becomes=None, movie="Film", aware=True):
    knows = [earlier.id for earlier in log.read() if earlier.cast and aware]
    return log.append(
        "Rae", movie, cast=CastChange(character=character, becomes=becomes, sha256="hash"), knows=knows
    ).id


def label(log, name, field="faces", movie="Film", **more):
    log.append("Rae", movie, **{field: [mark_face(name, "v", "hash", [0], [[1, 2, 3, 4]])]}, **more)


def correct(log, marked, **meaning):
    words = dict(zip(("before", "words", "after"), marked.split("|"), strict=True))
    log.append("Rae", "Film", mentions=[Mention(clip="c", **words, **meaning)])


def labels(log, videos=VIDEOS):
    return face_rows(with_todays_names(log.read(), videos))["label"].tolist()


def review(log, marked, listed=()):
    """`marked` has each mention as {words} or {words=character}. Returns the written caption, and the people."""
    text, rows = "", []
    for plain, words, character in re.findall(r"([^{]*)(?:\{([^=}]+)=?([^}]*)\})?", marked):
        text += plain + words
        if words:
            rows.append((len(text) - len(words), len(text), character or (None if words == "SOMEONE" else words)))
    home = {"movie": "Film", "clip": "c", "caption": 0}
    captions = pd.DataFrame([home | {"text": text, "timeline": None, "film_start": None, "film_end": None}])
    mentions = pd.DataFrame(rows, columns=["start", "end", "character"]).assign(**home, origin="auto")
    cast = pd.DataFrame({"movie": "Film", "character": pd.Series(listed, dtype="str")})
    characters = pd.concat([cast, mentions[["movie", "character"]].dropna()])
    found = People(mentions, characters, *(table.empty() for table in PEOPLE[2:]))
    decisions = with_todays_names(log.read(), VIDEOS)
    names, corrector = new_names(cast_rows(decisions)), Corrector(captions[[*home, "text"]], captions)
    people, _ = review_people(found, cast, corrector, mention_rows(decisions), names)
    spans = rewrites(people.mentions, captions, names)[["start", "end", "character"]].to_numpy().tolist()
    return replace_spans(text, spans), people


def test_a_rename_reaches_earlier_decisions_and_those_made_unaware_of_it_but_not_a_new_namesake(log):
    label(log, "Ana")
    label(log, "Ana", "refusals")
    label(log, "Ana", movie="Sequel")
    renamed = change(log, "Ana", "Anna")
    label(log, "Ana")
    label(log, "Ana", knows=[renamed])
    videos = pd.concat([VIDEOS, VIDEOS.assign(movie="Sequel", sha256="other")])
    assert labels(log, videos) == ["Anna", "Anna", "Ana", "Anna", "Ana"]


def test_two_names_can_be_swapped(log):
    label(log, "Ana")
    label(log, "Ben")
    for step in (("Ana", "Spare"), ("Ben", "Ana"), ("Spare", "Ben")):
        change(log, *step)
    assert labels(log) == ["Ben", "Ana"]
    assert review(log, "{Ana} greets {Ben}.")[0] == "Ben greets Ana."


@pytest.mark.parametrize(
    ("second", "names"),
    [
        (("Ana", "Annie"), ["Annie", "Ben"]),
        (("Ana", "Anna"), ["Anna", "Ben"]),
        (("Ben", "Ana"), ["Anna", "Anna"]),
    ],
)
def test_a_change_made_unaware_of_a_rename_is_about_the_same_person(log, second, names):
    label(log, "Ana")
    label(log, "Ben")
    change(log, "Ana", "Anna")
    change(log, *second, aware=False)
    assert (labels(log), review(log, "{Ana} greets {Ben}.")[0]) == (names, "{} greets {}.".format(*names))


def test_a_rename_follows_its_movie_into_another_folder(log):
    change(log, "Ana", "Anna", movie="Old folder")
    label(log, "Ana")
    assert (labels(log), review(log, "{Ana} waves.")[0]) == (["Anna"], "Anna waves.")


@pytest.mark.parametrize(
    ("old", "new", "caption", "written"),
    [
        ("ana", "Ana", "{ana} nods. {ANA=ana}'s dog barks.", "Ana nods. ANA's dog barks."),
        ("Thom Hale", "Tom Hale", "{Thom=Thom Hale} and {Red=Thom Hale}", "Tom and Red"),
        ("Ana", "Anna", "{SOMEONE<Ana>=Ana} sits.", "SOMEONE<Anna> sits."),
        ("Engineer", "Mara", "The {Engineer} frowns.", "The Engineer frowns."),
        ("Mara Voss", "Dr. Voss", "{Mara=Mara Voss} sits.", "Mara sits."),
        ("Jane Smith", "Mrs. Smith", "{Jane=Jane Smith} sits.", "Jane sits."),
        ("Thom", "Tom", "{Uncle Thom=Thom} sits.", "Uncle Tom sits."),
        ("Thom Hale", "Tom Hail", "{Mr. Hale=Thom Hale} sits.", "Mr. Hail sits."),
        ("Thom", "Dr. Hale", "{Dr. Thom=Thom} sits.", "Dr. Hale sits."),
    ],
)
def test_a_rename_changes_only_the_words_that_spell_the_old_name(log, old, new, caption, written):
    change(log, old, new)
    text, people = review(log, caption)
    assert (text, {*people.mentions["character"]}, people.characters["character"].tolist()) == (written, {new}, [new])


def test_a_merge_leaves_one_character(log):
    correct(log, "Tom meets Thom and |SOMEONE|.", character="Tom")
    change(log, "Tom", "Thom")
    text, people = review(log, "{Tom} meets {Thom} and {SOMEONE}.", listed=["Tom"])
    assert (text, people.characters["character"].tolist()) == ("Thom meets Thom and Thom.", ["Thom"])


def test_a_removed_name_is_nobodys_and_its_words_stay(log):
    label(log, "Paris")
    label(log, "Paris", "refusals")
    change(log, "Paris")
    text, people = review(log, "{Paris} glows as {SOMEONE<Paris>=Paris} waves.", listed=["Paris"])
    assert (text, labels(log), len(people.characters)) == ("Paris glows as SOMEONE waves.", ["unknown"], 0)
    assert people.mentions["character"].isna().tolist() == [True]


@pytest.mark.parametrize(("listed", "left"), [([], ["Ana"]), (["Dawn"], ["Ana", "Dawn"])])
def test_a_name_whose_last_mention_is_struck_out_leaves_the_cast_unless_it_is_listed(log, listed, left):
    correct(log, "|Dawn| breaks over Ana.", person=False)
    assert review(log, "{Dawn} breaks over {Ana}.", listed)[1].characters["character"].tolist() == left


def test_a_person_who_is_not_named_is_final_and_keeps_the_authors_words(log):
    correct(log, "|The doctor| sees SOMEONE hug SOMEONE.")
    correct(log, "The doctor sees |SOMEONE| hug SOMEONE.", character="unknown")
    correct(log, "The doctor sees SOMEONE hug |SOMEONE|.")  # in format 1, this took a name back
    text, people = review(log, "The doctor sees {SOMEONE} hug {SOMEONE}.")
    assert text == "The doctor sees SOMEONE hug SOMEONE."
    assert people.mentions["character"].isna().all()
    assert people.mentions["origin"].tolist() == ["review", "review", "auto"]


def test_a_someone_named_in_review_is_written_but_a_written_name_stays(log):
    correct(log, "|SOMEONE| greets Bob.", character="Mara")
    correct(log, "SOMEONE greets |Bob|.", character="Robert")
    assert review(log, "{SOMEONE} greets {Bob}.")[0] == "Mara greets Bob."


def test_a_reviewers_name_replaces_a_someone_in_small_letters(log):
    log.append("A", "Film", mentions=[Mention(clip="c", before="", words="Someone", after=" sits.", character="Mara")])
    assert review(log, "{Someone} sits.")[0] == "Mara sits."
