import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mvad_names.decisions.mentions import Corrector
from mvad_names.tables.captions import MENTIONS


def said(marked, character="Ana", person=True, clip="old", time=20.0, movie="Film"):
    """`marked` is the caption as it was, with bars around the words."""
    words = dict(zip(("before", "words", "after"), marked.split("|"), strict=True))
    place = {"decision": marked, "movie": movie, "clip": clip, "timeline": "film", "time": time, "occurrence": 0}
    return {**place, **words, "person": person, "character": character, "refused": None}


def apply(cues, *decisions, found=()):
    """Cues are (clip, start, text). Returns each mention as (clip, words, start, character), and how many were lost."""
    captions = pd.DataFrame(cues, columns=["clip", "film_start", "text"]).assign(movie="Film", caption=0)
    clips = captions.assign(timeline="film", film_end=captions["film_start"] + 3)
    mentions = pd.DataFrame(found, columns=["clip", "start", "end", "character"]) if found else MENTIONS.empty()
    mentions = mentions.assign(movie="Film", caption=0, origin="auto")
    mentions, lost = Corrector(captions.drop(columns="film_start"), clips).correct(mentions, pd.DataFrame(decisions))
    rows = mentions.merge(captions).fillna({"character": ""}).itertuples()
    return [(row.clip, row.text[row.start : row.end], row.start, row.character) for row in rows], len(lost)


def test_a_missed_name_a_false_one_and_the_wrong_character_are_corrected():
    cues = [("old", 19, "Will sees Hope and the doctor.")]
    fixes = [
        said("|Will| sees Hope and the doctor.", "Will Junior"),
        said("Will sees |Hope| and the doctor.", None, person=False),
        said("Will sees Hope and |the doctor|.", "Ana"),
    ]
    found = [("old", 0, 4, "Will"), ("old", 10, 14, "Hope")]
    assert apply(cues, *fixes, found=found) == (
        [("old", "Will", 0, "Will Junior"), ("old", "the doctor", 19, "Ana")],
        0,
    )


@given(st.lists(st.sampled_from([", ", " and ", ". ", "'s ", " nods. ", "s "]), min_size=1, max_size=4))
@example([", ", " and ", " run."])
def test_each_blank_of_a_caption_takes_its_own_answer(after):
    text = "".join(f"[...]{words}" for words in after)
    starts = [start for start in range(len(text)) if text[start] == "["]
    answers = [said(f"{text[:start]}|[...]|{text[start + 5 :]}", f"At {start}") for start in starts]
    assert apply([("old", 19, text)], *answers) == ([("old", "[...]", start, f"At {start}") for start in starts], 0)


def test_the_later_of_two_corrections_stands():
    fixes = said("|Doc Brown| runs.", "Ana"), said("Doc |Brown| runs.", None)
    assert apply([("old", 19, "Doc Brown runs.")], *fixes) == ([("old", "Brown", 4, "")], 0)


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        ([("new", 21, "At dusk, SOMEONE opens the door and SOMEONE waves.")], ("new", 36)),
        ([("a", 17, "At dusk, SOMEONE opens the door"), ("b", 21, "And SOMEONE waves.")], ("b", 4)),
        ([("new", 15, "Rain. At dusk, SOMEONE opens the door and SOMEONE waves. Bo nods.")], ("new", 42)),
        ([("old", 19, "At dawn, SOMEONE shuts the gate, then SOMEONE waves.")], ("old", 38)),
        ([("new", 900, "At dusk, SOMEONE opens the door and SOMEONE waves.")], ("new", 36)),
    ],
    ids=["re-timed", "split", "joined", "reworded", "moved far"],
)
def test_a_correction_survives_a_recut_caption(cues, expected):
    fix = said("At dusk, SOMEONE opens the door and |SOMEONE| waves.")
    assert apply(cues, fix) == ([(expected[0], "SOMEONE", expected[1], "Ana")], 0)


def test_of_two_equal_sentences_the_one_at_the_same_time_is_corrected():
    cues = [("a", 12, "SOMEONE smiles."), ("b", 19.5, "SOMEONE smiles.")]
    assert apply(cues, said("|SOMEONE| smiles.")) == ([("b", "SOMEONE", 0, "Ana")], 0)


@pytest.mark.parametrize(
    "cue", [("far", 300, "SOMEONE smiles."), ("near", 22, "SOMEONE frowns."), ("old", 19, "Rain.")]
)
def test_a_correction_whose_sentence_is_gone_is_reported_and_lands_nowhere_else(cue):
    assert apply([cue], said("|SOMEONE| smiles.")) == ([], 1)


def test_a_correction_survives_a_renamed_movie_and_another_unicode_form():
    fix = said("|Zo\u00eb| runs.", movie="Old name")
    assert apply([("old", 19, "Zoe\u0308 runs.")], fix) == ([("old", "Zoe\u0308", 0, "Ana")], 0)


@pytest.mark.parametrize(
    ("cues", "movie"),
    [
        ([("old", 19, "SOMEONE nods at the car.")], "A removed movie"),
        ([("old", 19, "SOMEONE slowly nods."), ("next", 24, "SOMEONE nods.")], "Film"),
        ([("next", 24, "SOMEONE nods at the waiter.")], "Film"),
    ],
    ids=["another movie's clip of that id", "reworded beside its twin", "deleted beside a longer one"],
)
def test_a_correction_does_not_move_to_a_like_sentence(cues, movie):
    assert apply(cues, said("|SOMEONE| nods.", movie=movie)) == ([], 1)


def test_an_answer_covers_a_tag_that_the_author_added_since():
    cues = [("old", 19, "At the door, SOMEONE<Ana> waves.")]
    assert apply(cues, said("At the door, |SOMEONE| waves.")) == ([("old", "SOMEONE<Ana>", 13, "Ana")], 0)
