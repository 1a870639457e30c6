"""Who a caption mentions, and what they do."""

from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.captions import mentions
from mvad_names.captions.mentions import parse_captions, parse_movie, with_someone

# In a caption, `{words}` marks a mention of the character so called, and `{words=Character}` one of another name.
WITH_CAST = {
    "parts of a name": (
        ["Dr. Mara Voss", ("Mara's Doctor", None), "Tom Hale", ("Tom Hale", "Red")],
        ["{Mara=Dr. Mara Voss} and {Hale=Tom Hale} sit.", "{Doctor Voss=Dr. Mara Voss}'s hat hits {Red=Tom Hale}."],
    ),
    "initials, however written": (
        ["T J", "J R Ewing", "A.J."],
        ["{T.J.=T J} waves at {A J=A.J.}.", "{J. R. Ewing=J R Ewing} smiles at {AJ=A.J.}.", "A V formation passes."],
    ),
    "initials that spell a name": (
        ["Di", "D.I. Hale"],
        ["{Di} waves.", "{D. I. Hale=D.I. Hale} sits.", "{D.I.=D.I. Hale} nods."],
    ),
    "one surname": (
        ["Tom Hale", "Ann Hale"],
        ["{Tom=Tom Hale} lifts his hat.", "{Ann=Ann Hale} folds her arms.", "Hale sits."],
    ),
    "one surname, with titles": (
        ["Tom Hale", "Ann Hale"],
        ["{Tom=Tom Hale} lifts his hat.", "{Mrs. Hale=Ann Hale} nods at {Mr Hale=Tom Hale}."],
    ),
    "a wife outside the cast": (["Tom Hale"], ["{Tom=Tom Hale} lifts his hat.", "{Mrs. Hale} nods."]),
    "mother and daughter": (["Mrs. Hale", "Ann Hale"], ["{Miss Hale=Ann Hale} hugs {Mrs Hale=Mrs. Hale}."]),
    "a longer name than the cast's": (["Ben"], ["{Ben Carter=Ben} sits.", "Young {Ben} runs."]),
    "a namesake outside the cast": (["Tom Hale"], ["{Tom Jones} sings to {Hale=Tom Hale}."]),
    "two names side by side": (["Tom Hale", "Pip"], ["She hands {Tom=Tom Hale} {Pip}'s hat."]),
    "names that are words": (
        ["Will", "Bill", "Hope", "Rose", "May"],
        [
            "{Will} will pay the bill.",
            "Will he jump?",
            "{Bill} and {Hope} hope for rain.",
            "Rose petals fall on {Rose}.",
            "In May, {May} leaves.",
            "{Will}, tired, sits.",
        ],
    ),
    "capitals": (["Will", "Mara Voss"], ["{WILL=Will} WILL PAY {MARA=Mara Voss}'S BILL.", "{MARA=Mara Voss} sits."]),
    "small letters": (["Will", "Thom"], ["{will=Will} waves at {thom=Thom}.", "they will go."]),
    "accents": (["Zoë", "O'Neil"], ["{Zoe\u0308=Zoë} and {Zoe=Zoë} take {O\u2019Neil=O'Neil}\u2019s hat."]),
    "names that differ by an accent": (["Zoë", "Zoe"], ["{Zoë} hugs {Zoe}."]),
    "names like null": (["Unknown", "None", "NA"], ["{Unknown} hugs {NA}.", "{None} waves.", "None of them moves."]),
    "roles": (
        ["Engineer", "Rooftop Sniper", "TV Anchor", "Convict 2", "Sheriff Boone"],
        [
            "The {Engineer} frowns at the {Sniper=Rooftop Sniper}.",
            "An engineer watches TV.",
            "{Convict 2} flees the {Sheriff=Sheriff Boone}.",
        ],
    ),
    "a role in small letters, by its alias": (["Pilot", ("Pilot", "the pilot")], ["The {pilot=Pilot} waves."]),
    "a first name that is a place too": (
        ["Florence Ames", "Paris Waiter"],
        ["He nods to {Florence=Florence Ames}.", "They fly to Paris."],
    ),
    "a place in a role's name": (["Paris Cop", "Mara"], ["{Mara} lands in Paris.", "Paris glitters."]),
    "an apostrophe in a name": (["Sa'd"], ["{Sa'd} waves."]),
    "apostrophes that quote nothing": (["Mara", "James"], ["'Tis late. {Mara} takes {James}' hat."]),
    "signs and streets": (["Tom Hale"], ['A sign on Hale Street reads "Vote Hale".']),
    "a slip of the pen": (["Kay Harris"], ["{Haris=Kay Harris} nods."]),
    "another script": (["Ирина", "李明"], ["{Ирина} waves at {李明}."]),
    "words in capitals": (
        ["Bill", "Hope", "Rooftop Sniper"],
        ["THE BILL ARRIVES.", "THEY HOPE FOR RAIN.", "THE {ROOFTOP SNIPER=Rooftop Sniper} AIMS."],
    ),
    "part of a name in capitals": (
        ["Tom Stone"],
        ["{STONE=Tom Stone} DRIVES OFF.", "A DOG LICKS {STONE=Tom Stone}'S HAND.", "A STONE WALL."],
    ),
    "one of a kind": (["Marine"], ["A Marine runs past."]),
    "one surname, with a rank": (["Sergeant Tom Hale", "Ann Hale"], ["{Sergeant Hale=Sergeant Tom Hale} salutes."]),
    "one surname, by habit": (["Tom Hale", "Ann Hale"], ["{Ann=Ann Hale} sits.", *["{Hale=Tom Hale} nods."] * 3]),
    "a wife, and no pronoun": (["Tom Hale"], ["{Tom=Tom Hale} waves.", "{Mrs. Hale} nods."]),
    "a wife by her pronoun": (["Ann Hale"], ["{Ann=Ann Hale} folds her arms.", "{Mrs. Hale=Ann Hale} nods."]),
    "a surname like a first name": (["William"], ["{William} sits.", "{Williams} runs."]),
    "a first name that opens a sentence": (["Summer Hale"], ["{Summer Hale} sits.", "{Summer=Summer Hale} waves."]),
    "a full name beside its own parts": (["Mara Jane Voss", "Jane Doe"], ["She hugs {Mara Jane=Mara Jane Voss}."]),
    "a first name that is an auxiliary": (["Will Turner"], ["{Will=Will Turner} opens the door."]),
    "a title in capitals": (["Tom Hale", "Mrs. Hale"], ["{MRS HALE=Mrs. Hale} NODS AT {TOM=Tom Hale}."]),
    "a surname that is a place": (["Jack London"], ["Rain falls in London."]),
    "vowel signs": (["प्रिया"], ["{प्रिया} waves."]),
    "signs in any quotes": (
        ["Mara"],
        [f"A sign reads {a}Mara\u2019s Diner{b}." for a, b in ("\u2018\u2019", "“”", "''")],
    ),
    "tags": (
        ["Darcy Lewis"],
        ["{SOMEONE<Darcy>=Darcy Lewis} hugs {SOMEONE<P1>=P1}.", "{SOMEONE<unknown>=Unknown} sees {P1}."],
    ),
}
WITHOUT_CAST = {
    "a dozen captions": [
        "Smoke drifts over the towers of Amsterdam.",
        "On a bridge, {Thom} turns to {Celia}.",
        "{Celia} raises her hand.",
        "Dark clouds hang over the Eiffel Tower.",
        "The {Engineer} frowns at his console.",
        "Later, the {Sniper} aims his rifle.",
        "Rain falls in Paris on Monday.",
        "A Toyota stops. The SUV's door opens.",
        "Holding {Pip}, {Kofi} watches TV.",
        "Night. Moonlight fills the room.",
        "Soldiers march. Everyone cheers.",
        "Two Marines pass a French flag.",
    ],
    "names seen once, at a sentence's start": [
        f"{{{name}}} {rest}."
        for name, rest in {
            "Hope": "smiles",
            "Will": "sits down",
            "Bill": "opens the door",
            "Mara": "lifts a cup",
            "Imani": "throws a ball",
            "Tomás": "strums a guitar",
            "Sydney": "waves",
            "Anne-Marie": "runs",
            "McCoy": "leaves",
            "Flowers": "fires",
        }.items()
    ],
    "full names and parts": ["{Mara Voss=Mara} enters.", "{Mara} sits.", "{Mara} nods at {Dr. van Dyke}."],
    "one surname": ["{Tom Hale} hugs {Ann Hale}.", "{Tom=Tom Hale} sits.", "{Ann=Ann Hale} stands."],
    "husband and wife": ["{Bennet} lifts his hat to {Mrs. Bennet}."],
    "capitals": ["{MARA=Mara} WAVES AT THE DOG.", "RAIN FALLS.", "{KOFI=Kofi} sits."],
    "a describer who drops articles": ["Man walks in.", "Woman smiles."],
    "a name that is a place": ["{Madison} smiles.", "{Dakota} waves."],
    "a pet": ["{Biscuit} barks.", "{Biscuit} digs a hole.", "{Biscuit} chases a ball."],
    "a name that is a word in the same film": ["A cook stirs.", "As rain falls, {Cook} smiles."],
    "a surname that is a word": [
        "{Anna Stone} opens a door.",
        "{Zorblat Hill} smiles.",
        "{Sergeant Flint} opens a tin.",
    ],
    "a name that is only addressed": ["{Anna}, tired, sits.", "{Zorblat}, wet, stands."],
    "nations and teams": ["{Mara} salutes Germans.", "A Viking rows.", "He speaks Viking."],
    "vehicles and things with an article": ["The SUV waits.", "The Marines salute.", "The Toyota waits."],
    "two names that stand apart elsewhere": ["{Mara} hands {Kofi} {Pip}'s hat.", "{Kofi} hugs {Pip}."],
    "a title before a name": ["The {Captain=Kofi} nods at {Kofi}.", "{Captain Kofi=Kofi} sits.", "{Kofi} waves."],
    "numbers and titles": ["{Mara} enters Room 101.", "{Mara} reads The Times."],
    "an auxiliary as a name": ["She hugs {Will} tightly.", "{Will} waves."],
    "roles by their noun": ["The {Nurse} opens a door.", "The {Captain} lifts a lamp."],
    "a name in a script in capitals": ["{ANNA=Anna} OPENS THE DOOR."],
    "a letter for a shape": ["In a red V-neck sweater, {Mara} sits.", "A-line skirts swirl.", "{T-Bone} nods."],
    "a pair": ["{Ingrid} and {Ravi} run."],
    "a couple": ["Mr. and {Mrs. Patel} arrive."],
    "initials and suffixes": [
        "{T.J.} grins at {Martin Reyes Jr.}, who nods.",
        "She hugs {T.J=T.J.}.",
        "{TJ=T.J.} sits.",
    ],
    "contractions": ["{Kev} waves.", "{Kev}'ll need the keys."],
    "particles and hyphens": ["{d'Artagnan} doffs his hat.", "{al-Rashid} unrolls a map.", "{Mei-Ling} throws a ball."],
    "a family": ["{Mummy Bear} hugs {Daddy Bear}."],
    "irregular verbs": ["{Mr. Darnley} rode up the drive.", "{Darnley=Mr. Darnley} knelt."],
    "things that open a sentence": ["Café lights flicker.", "Private jets line the runway."],
    "places with an object": ["Manhattan fills the horizon.", "Los Angeles fills the screen."],
    "a person seen only after prepositions": ["{Mara} runs toward {Zuzu}.", "{Mara} takes the cup from {Zuzu}."],
    "a name that the dictionary has, seen only as an object": ["{Hansel} kisses {Mina}.", "{Hansel} spots {Doc}."],
}


def unmark(marked):
    """The captions, and the (row, words, character) that they are marked with."""
    texts, expected = [], []
    for row, caption in enumerate(marked):
        pieces = caption.replace("}", "{").split("{")
        for index in range(1, len(pieces), 2):
            pieces[index], _, character = pieces[index].partition("=")
            expected.append((row, pieces[index], character or pieces[index]))
        texts.append("".join(pieces))
    return texts, expected


@pytest.mark.parametrize("case", WITH_CAST)
def test_names_are_found_with_a_cast(parse, rows, case):
    texts, expected = unmark(WITH_CAST[case][1])
    assert rows(parse(texts, WITH_CAST[case][0]), "row words character") == expected


@pytest.mark.parametrize("case", WITHOUT_CAST)
def test_names_are_found_without_a_cast(parse, rows, case):
    texts, expected = unmark(WITHOUT_CAST[case])
    assert rows(parse(texts), "row words character") == expected


def test_bare_mentions_have_no_character(parse, rows):
    found = parse(["SOMEONE hugs [...] as someone takes SOMEONE's hat."])
    assert rows(found, "start end character") == [(0, 7, None), (13, 18, None), (36, 43, None)]


def test_someone_with_a_capital_is_a_placeholder(parse, rows):
    assert rows(parse(["Someone opens the door.", "Someone looks at Someone."]), "character") == [(None,)] * 3


def test_after_an_edit_only_that_caption_is_parsed(monkeypatch):
    texts = ["Mara claps her hands.", "Tom is hugged by Mara.", "Rain falls.", "Tom's hat falls."]
    earlier = parse_movie(texts, [])["mentions"]
    texts = ["Tom climbs a wall.", *texts]
    afresh, parsed, parts = parse_movie(texts, [])["mentions"], [], mentions.parts
    monkeypatch.setattr(mentions, "parts", lambda captions, *rest: parsed.extend(captions) or parts(captions, *rest))
    pd.testing.assert_frame_equal(parse_movie(texts, [], earlier=earlier)["mentions"], afresh)
    assert parsed == [("Tom climbs a wall.", [(0, 3)])]


def test_discovery_can_be_turned_off(parse):
    assert parse(["Mara hugs Tom."], ["Tom"], discover=False)["character"].tolist() == ["Tom"]


def test_portrait_folders_are_cast_entries_and_ambiguity_is_told(rows):
    found = parse_movie(["Hale sits.", "The Pilot waves."], [("Tom Hale", None), ("Ann Hale", None)], ["tom", "Pilot"])
    assert rows(found["portraits"], "folder character") == [("tom", "Tom Hale"), ("Pilot", "Pilot")]
    assert found["characters"]["character"].tolist() == ["Tom Hale", "Ann Hale", "Pilot"]
    assert rows(found["ambiguous"], "name fitting") == [("Hale", "Tom Hale, Ann Hale")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SOMEONE walks.", [("walk", "subject")]),
        ("Mara and Tom run to the car.", [("run", "subject")] * 2),
        ("Mara, Tom and SOMEONE dance.", [("dance", "subject")] * 3),
        ("Mara is hugged by Tom.", [("hug", "passive"), ("hug", "subject")]),
        ("Tom backs away as Mara points at SOMEONE.", [("back", "subject"), ("point", "subject"), (None, "object")]),
        ("Mara's hand shakes.", [(None, "possessor")]),
        ("Tom's holding a cup near Mara's running shoes.", [("hold", "subject"), (None, "possessor")]),
        ("A tired Mara is slowly climbing the stairs.", [("climb", "subject")]),
        ("SOMEONE<Mara> looks at Tom, who smiles.", [("look", "subject"), ("smile", "subject")]),
        ("SOMEONE<A> and SOMEONE<B> will leave.", [("leave", "subject")] * 2),
        ("Mara sat down and Tom saw it.", [("sit", "subject"), ("see", "subject")]),
        ("MARA WAVES AT TOM.", [("wave", "subject"), (None, "object")]),
    ],
)
def test_each_subject_gets_its_verb(parse, rows, text, expected):
    assert rows(parse([text], ["Mara", "Tom"]), "verb role") == expected


def test_a_pronoun_counts_only_before_anybody_else_appears(parse, rows):
    texts = ["SOMEONE claps her hands.", "SOMEONE sits. He sighs.", "SOMEONE hugs her.", "SOMEONE hands a boy his hat."]
    assert rows(parse(texts), "pronoun") == [("she",), ("he",), (None,), (None,)]


def table(texts):
    return pd.DataFrame({"movie": "m", "clip": [f"c{n}" for n in range(len(texts))], "caption": 0, "text": texts})


def test_the_someone_version_hides_every_name(rows):
    captions = table(["The Engineer takes Mara's hat from [...].", "Rain falls.", "T.J. grins at T.J."])
    assert rows(with_someone(captions, parse_captions(captions)), "someone tagged") == [
        ("SOMEONE takes SOMEONE's hat from SOMEONE.", "SOMEONE<Engineer> takes SOMEONE<Mara>'s hat from SOMEONE."),
        ("Rain falls.", "Rain falls."),
        ("SOMEONE grins at SOMEONE.", "SOMEONE<T.J.> grins at SOMEONE<T.J.>."),
    ]


NAMES = {"Zoë": "Zoë", "Zoe\u0308": "Zoë", "SOMEONE": None, "SOMEONE<Al B>": "Al B", "[...]": None}
FILLERS = [" hugs ", ", then ", "\u2019s hat hits ", " and 😀 ", ".  İ\u0301ß, so ", " \u2014 "]


@given(st.lists(st.tuples(st.sampled_from(list(NAMES)), st.sampled_from(FILLERS)), min_size=1, max_size=6))
def test_offsets_are_those_of_the_original_caption(parse, rows, pieces):
    text, expected = "", []
    for name, filler in pieces:
        expected.append((len(text), len(text) + len(name), NAMES[name]))
        text += name + filler
    assert rows(parse([text], ["Zoë"], discover=False), "start end character") == expected


@given(
    st.lists(st.sampled_from([*NAMES, *"\"'.-<> ", "Mr", "the", "The", "Will", "s", "van", "2"]) | st.text(max_size=3))
)
def test_mentions_never_overlap_whatever_the_text(parse, rows, pieces):
    found = parse(["".join(pieces), " ".join(pieces)], ["Zoë", "Mr Will"])
    assert all(words and words == words.strip() for words in found["words"])
    assert all((a[0], a[2]) <= b[:2] for a, b in pairwise(rows(found, "row start end")))


def test_the_real_film_has_its_six_people_with_or_without_a_cast(read, shared_data):
    folder = shared_data / "film" / "movies" / "tears_of_steel"
    found = read({f"m/{name}": (folder / name).read_bytes() for name in ("tears_of_steel.srt", "cast.csv")})
    for cast in (found.cast, None):
        people = parse_captions(found.captions, cast)["character"]
        assert (set(people.dropna()), len(people)) == (set(found.cast["character"]), 11)
