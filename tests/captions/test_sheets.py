"""Casts, and the reader of CSV-like files."""

import pytest

from mvad_names.captions.formats.text import MAX_FILE_BYTES
from mvad_names.captions.mentions import with_pronouns
from mvad_names.captions.sheets import read_sheet
from mvad_names.errors import UnusableFile


@pytest.mark.parametrize(
    "content",
    [
        "character,aliases\nZoë Hale,Zo;Z\nWill,\n",
        "Cast of my film\n\nActor;Character;Aliases\nA. N. Other;Zoe\u0308 Hale (as Ann);Zo, Z\n;Will(voice)\n;Will\n",
        'name\taka\r\n"Zoë Hale"\tZo|Z\r\n\r\n Will \r\n'.encode("utf-16"),
        "Actor,Part,Nicknames\nAnn Other,Zoë Hale,Zo;Z\nBo Other,Will,\n",
        "Zoë Hale,Zo/Z\nWill [uncredited]".encode("cp1252"),
    ],
)
def test_a_cast_reads_the_same_however_it_was_saved(read, rows, content):
    cast = read({"m/Cast.csv": content}).cast
    assert rows(cast, "character alias") == [("Zoë Hale", None), ("Zoë Hale", "Zo"), ("Zoë Hale", "Z"), ("Will", None)]


@pytest.mark.parametrize(
    "content",
    [
        "character,pronoun\nAnn,she\nBo,he\nCy,they\nDi,\n",
        "Pronouns;Name\nShe/They;Ann\nHe / Him;Bo\nhe/she;Cy\n?;Di\n",
        "character,aliases,Gender (M/F)\nAnn,,F\nBo,, Male \nCy,,non-binary\nDi,,N/A\n",
        "role\tsex\tpronoun\nAnn\tmale\ther\nBo\tm\nCy\tf\tthem\nDi\n",
    ],
)
def test_the_casts_pronouns_reach_the_characters_however_they_are_typed(read, rows, content):
    found = read({"m/cast.csv": content})
    characters = with_pronouns([("m", name) for name in ("ANN", "Bo", "Cy", "Di")], found.cast)
    assert rows(characters, "character pronoun") == [("ANN", "she"), ("Bo", "he"), ("Cy", None), ("Di", None)]
    assert found.skipped.empty


def test_a_coded_gender_is_reported_and_not_guessed(read, rows):
    found = read({"m/cast.csv": "character,gender\nAnn,1\n"})
    assert rows(found.cast, "character pronoun") == [("Ann", None)]
    assert found.skipped["cause"].item() == "line 2: `1` is no pronoun; write he, she or they"


def test_names_stay_text_and_none_is_a_label(read):
    cast = read({"m/cast.csv": "character\nNone\nNA\nnull\n007\nunknown\nwrong\nO\u2019Neil\n"}).cast
    assert cast["character"].tolist() == ["None", "NA", "null", "007", "Unknown", "Wrong", "O'Neil"]


def test_a_given_cast_replaces_the_sources(read):
    assert read({"m/cast.csv": "Old"}, given={"m/cast.csv": "New"}).cast["character"].tolist() == ["New"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["É", "Zoë", "Œdipe", "Šárka", "“Zoé”…"])
def test_the_shortest_file_is_decoded_right(tmp_path, name, encoding):
    (tmp_path / "cast.csv").write_bytes(name.encode(encoding))
    assert read_sheet(tmp_path / "cast.csv", ["character"])["character"].item() == name


def test_rows_are_indexed_by_line_and_absent_columns_are_empty(tmp_path):
    (tmp_path / "split.csv").write_text('Split,Clip\ntest,"a,\nb"\n\nval,c\nSplit,Clip\n')
    sheet = read_sheet(tmp_path / "split.csv", ["clip", "split"], ["movie"])
    assert list(sheet.itertuples(name=None)) == [(2, "a,\nb", "test", ""), (5, "c", "val", "")]


def test_a_header_that_lacks_a_column_is_not_taken_for_data(tmp_path):
    (tmp_path / "split.csv").write_text("clip,side\na,test\n")
    with pytest.raises(UnusableFile, match="clip, split"):
        read_sheet(tmp_path / "split.csv", ["clip", "split"])


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "cast.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(UnusableFile, match="limit of 100 MB"):
        read_sheet(tmp_path / "cast.csv", ["character"])
