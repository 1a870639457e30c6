"""ASS, TTML, workbooks and timecodes: what is read, the named copy, and the limits."""

import io
import re
import subprocess
import sys
import zipfile
from datetime import time

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

FILM = ["m/film.mp4"]
CLEAN = [(1, 3.5, "Zoë waves, then sits."), (4, 6, "SOMEONE nods at SOMEONE.")]
ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Tom checks this.
Dialogue: 0,0:00:01.00,0:00:03.50,Default,,0,0,0,,{\\i1}Zoë{\\i0} waves,\\Nthen sits.
Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9
Dialogue: 0,0:00:04.00,0:00:06.00,Default,,0,0,0,,SOMEONE nods at SOMEONE.
"""


def ttml(body, attributes="", head=""):
    spaces = " ".join(f'xmlns{prefix}="http://www.w3.org/ns/ttml{name}"' for prefix, name in NAMESPACES.items())
    return f'<?xml version="1.0"?>\n<tt {spaces} {attributes}><head>{head}</head>\n<body>{body}</body></tt>'


def paragraphs(*times):
    first, second = "Zo&#235; <span>waves</span>,<br/>\n  then sits.", CLEAN[1][2]
    return '<div><p begin="{}" end="{}">{first}</p><p begin="{}" end="{}">{second}</p></div>'.format(
        *times, first=first, second=second
    )


def workbook(*rows, edit=id):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book)
    book.save(file)
    return file.getvalue()


NAMESPACES = {"": "", ":ttp": "#parameter", ":ttm": "#metadata", ":daptm": "/profile/dapt#metadata"}
HEADER = "In", "Out", "Description"
TEXTS = {
    "film.ass": ASS,
    "film.ssa": ASS.replace("Layer", "Marked").replace(": 0,", ": Marked=0,").replace("+", ""),
    "film.ttml": ttml(paragraphs("00:00:01.000", "00:00:03.500", "4s", "6000ms")),
    "film.xml": ttml(paragraphs("00:00:01:00", "00:00:03:12", "96f", "144f"), 'ttp:frameRate="24"'),
    "film.dfxp": ttml(paragraphs("10t", "35t", "40t", "60t"), 'ttp:tickRate="10"'),
    "film.imsc": ttml(f'<div begin="1s">{paragraphs("0s", "2.5s", "3s", "5s")}</div>'),
    "film.itt": ttml(
        paragraphs("01:00:01:00", "01:00:03:12", "01:00:04:00", "01:00:06:00"),
        'ttp:timeBase="smpte" ttp:frameRate="24"',
    ),
    "film.dapt": ttml(
        f'<div begin="1s" end="3.5s"><ttm:desc>Tom checks this.</ttm:desc><p>{CLEAN[0][2]}</p></div>'
        f'<div begin="4s" dur="2s"><p><span><audio src="a.wav"/>{CLEAN[1][2]}</span></p>'
        '<p xml:lang="fr">Oui.</p></div>',
        'xml:lang="en" daptm:scriptRepresents="visual.nonText"',
    ),
}
WORKBOOKS = {
    "seconds": workbook(["Harbour, take 2"], [], HEADER, *CLEAN),
    "text": workbook(HEADER, ["00:00:01,000", "0:03.5", "Zoë waves,\nthen sits."], ["0:04", "0:06", CLEAN[1][2]]),
    "times": workbook(
        HEADER, [time(0, 0, 1), time(0, 0, 3, 500_000), CLEAN[0][2]], [time(0, 0, 4), time(0, 0, 6), CLEAN[1][2]]
    ),
    "after a cover": workbook(HEADER, *CLEAN, edit=lambda book: book.create_sheet("Cover", 0).append(["By", "me"])),
}


@pytest.fixture
def cues(read, rows):
    def cues(name, content, columns="start end text", **facts):
        found = read({f"m/{name}": content}, FILM, **facts)
        assert found.skipped.empty
        return rows(found.clips.merge(found.captions), columns)

    return cues


@pytest.mark.parametrize("name", TEXTS)
def test_each_format_gives_its_cues_and_a_copy_in_which_only_the_names_differ(cues, fill, name):
    assert cues(name, TEXTS[name]) == CLEAN
    written = "Al & Bo" if name.endswith(("ass", "ssa")) else "Al &amp; Bo"
    assert fill({f"m/{name}": TEXTS[name]}, "Al & Bo").decode() == TEXTS[name].replace("SOMEONE", written)


@pytest.mark.parametrize("way", WORKBOOKS)
def test_a_workbook_gives_its_cues(cues, way):
    assert cues("script.xlsx", WORKBOOKS[way]) == CLEAN


def test_a_named_workbook_keeps_its_formulas_fonts_and_other_cells(fill):
    def style(book):
        book.active["C2"].font = Font(italic=True)
        book.active["C3"] = CellRichText(TextBlock(InlineFont(b=True), "SOMEONE"), " nods.")

    content = workbook([*HEADER, "Note"], [1, 2, "SOMEONE sits.", "SOMEONE sits."], [3, 4, "", "=B3-A3"], edit=style)
    sheet = openpyxl.load_workbook(io.BytesIO(fill({"m/film.xlsx": content}, "=Zoë")), rich_text=True).active
    assert [str(cell.value) for row in sheet["C2:D3"] for cell in row] == [
        "=Zoë sits.",
        "SOMEONE sits.",
        "=Zoë nods.",
        "=B3-A3",
    ]
    assert (sheet["C2"].font.italic, sheet["C2"].data_type, sheet["C3"].value[0].font.b) == (True, "s", True)


@pytest.mark.parametrize(
    ("timecode", "facts", "seconds"),
    [
        ("10:00:02:05", {"fps": 25}, 2.2),
        ("00:00:02:05", {"fps": 25}, 2.2),
        ("10:20:02:05", {"fps": 25}, 1202.2),  # a film that opens with dialogue
        ("10:00:02:05", {"fps": 25, "timecode": "09:59:30:00"}, 32.2),
        ("10:00:02:05", {"fps": 25, "lead": 2}, 2.2),
        ("01:10:00:00", {"fps": 24000 / 1001}, 600.6),
        ("10:01:00;02", {"fps": 30000 / 1001}, 60.06),  # frame 1,800
        ("10:10:00;00", {"fps": 30000 / 1001}, 599.999),  # frame 17,982
        ("10:00:02:05", {"fps": 50}, 2.2),
    ],
)
def test_timecodes_count_the_videos_frames_from_the_programmes_start(cues, timecode, facts, seconds):
    sheet = f"TC In,TC Out,Script\n{timecode},{timecode[:3]}25{timecode[5:]},Mara waves.\n"
    assert cues("film.csv", sheet, "start", duration=3000, **facts) == [(seconds,)]


def test_timecodes_of_another_frame_rate_are_refused(read):
    found = read({"m/film.csv": "in,out,text\n00:00:01:28,00:00:03:00,Mara waves.\n"}, FILM, fps=25)
    assert "has 25 frames a second" in found.skipped["cause"].item()


def test_a_generated_description_is_no_humans_caption(read):
    found = read({"m/film.ass": ASS.replace("SOMEONE nods", "[generated] A man nods")}, FILM)
    assert found.captions["text"].tolist() == [CLEAN[0][2]]
    assert "a model wrote it" in found.skipped["cause"].item()


def with_sheet(xml):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook())) as old, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name, re.sub(b"<sheetData.*sheetData>|<sheetData ?/>", b"<sheetData>%b</sheetData>" % xml, content)
            )
    return copy.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_files_past_a_limit_are_refused_under_a_cap_on_memory(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    files = {
        "MB of XML are over the limit.xlsx": with_sheet(b"<row/>" * 5_000_000),
        "tags are over the limit.xlsx": with_sheet(b"<row/>" * 1_500_000),
        "over the limit of 200,000 rows.xlsx": with_sheet(b'<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'),
        "nested deeper.xlsx": with_sheet(b"<row>" * 9_000 + b"</row>" * 9_000),
        "nested deeper.ttml": ttml("<div>" * 100_000 + "</div>" * 100_000).encode(),
        "tags are over the limit.ttml": ttml("<p/>" * 1_500_000).encode(),
        "has a DOCTYPE.ttml": f'<!DOCTYPE tt [<!ENTITY e0 "ha">{entities}]><tt><p>&e9;</p></tt>'.encode(),
        "XML is damaged.ttml": TEXTS["film.ttml"][:-20].encode(),
    }
    files["over the limit of 100 MB.xlsx"] = workbook()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with zipfile.ZipFile(tmp_path / name, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/media/image1.bmp", bytes(101 * 10**6))
    program = """
import pathlib, psutil, resource, sys, openpyxl
from mvad_names.captions.files import parse_file
from mvad_names.errors import UnusableFile
from mvad_names.source.scan import SourceFile
resource.setrlimit(resource.RLIMIT_AS, [psutil.Process().memory_info().vms + 200 * 2**20] * 2)
for path in map(pathlib.Path, sys.argv[1:]):
    try:
        parse_file(SourceFile(path, path.name, "m"), (), {})
    except UnusableFile as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-c", program, *files], cwd=tmp_path, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    for name, cause in zip(files, done.stdout.splitlines(), strict=True):
        assert name.rpartition(".")[0] in cause
