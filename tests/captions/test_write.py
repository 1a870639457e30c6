"""Names written back into the files that the captions came in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.captions.edit import replace_spans

TIMING = "00:00:01,000 --> 00:00:02,000"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m/captions.tsv", "Café\r\n\r\na1\t SOMEONE sits.\t\r\na1\tRain.\r\na2\tSOMEONE hugs SOMEONE."),
        ("m/captions.csv", 'n;clip;caption;by\n1;a1;"""Go"", é; SOMEONE signs.";me\n'),
        ("m/film.srt", f"1\n{TIMING} X1:3\n{{\\an8}}<i>SOMEONE</i> sits,\n  é &amp; SOMEONE's up.\n\n\n"),
        ("m/film.vtt", f"WEBVTT\n\nNOTE é\n\nid\n{TIMING}\n<v Ann>SOMEONE sits.\n"),
    ],
)
def test_only_the_names_change(fill, name, content, encoding):
    assert fill({name: content.encode(encoding)}, "Zoë") == content.replace("SOMEONE", "Zoë").encode(encoding)


def test_a_corpus_is_written_line_by_line(fill):
    files = {"TestList.txt": "UP_DVS1.avi\nUP_DVS2.avi\n", "TestCorpus.txt": "Rain.\n[...] sits.\n"}
    assert fill(files, "Ann") == b"Rain.\nAnn sits.\n"


def test_a_mention_with_no_character_stays(fill):
    assert fill({"m/captions.tsv": "a1\tSOMEONE sits."}, None) == b"a1\tSOMEONE sits."


@pytest.mark.parametrize(
    ("name", "content", "character", "written"),
    [
        ("captions.csv", "a1,SOMEONE sits.", 'Al "A", Jr', 'a1,"Al ""A"", Jr sits."'),
        ("captions.csv", 'a1,"SOMEONE sits."', 'Al "A"', 'a1,"Al ""A"" sits."'),
        ("captions.csv", "a1,SOMEONE sits.", "=A1", "a1,'=A1 sits."),
        ("captions.tsv", "a1\t=1+1 SOMEONE sits.\na2\t=2 Rain.", "Al", "a1\t'=1+1 Al sits.\na2\t'=2 Rain."),
        ("f.vtt", f"WEBVTT\n\n{TIMING}\nSOMEONE", "A&B", f"WEBVTT\n\n{TIMING}\nA&amp;B"),
        ("f.srt", f"{TIMING}\n<b>SOME</b>ONE", "Ann", f"{TIMING}\n<b>Ann</b>"),
    ],
)
def test_a_name_breaks_no_syntax(fill, name, content, character, written):
    assert fill({f"m/{name}": content}, character).decode() == written


def test_a_name_outside_the_encoding_turns_the_file_into_utf8(fill):
    assert fill({"m/captions.tsv": "a1\té SOMEONE".encode("cp1252")}, "Łuk") == "a1\té Łuk".encode("utf-8-sig")


@given(st.lists(st.sampled_from(["SOMEONE", " ", "é", '"', ",", "<i>", "</i>", "&amp;", "\n", "sits"]), max_size=12))
def test_reading_the_named_file_gives_the_named_captions(read, fill, pieces):
    files = {"m/captions.csv": 'clip,caption\na1,"A {}"\n'.format("".join(pieces).replace('"', '""'))}
    named = read({"m/captions.csv": fill(files, "Zoë, Jr")}).captions["text"]
    before = read(files).captions["text"].iloc[0]
    assert named.iloc[0] == before.replace("SOMEONE", "Zoë, Jr")


def test_spans_are_replaced_in_any_order_but_may_not_overlap():
    assert replace_spans("A hugs B.", [(7, 8, "Bo"), (0, 1, "Ann")]) == "Ann hugs Bo."
    with pytest.raises(ValueError, match="overlaps"):
        replace_spans("A hugs B.", [(0, 3, ""), (2, 4, "")])
