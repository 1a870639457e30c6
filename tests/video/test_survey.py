"""What the packets tell: the true length, a late picture, a timecode, and text streams."""

from fractions import Fraction

import av
import pytest
from av.stream import Disposition

from mvad_names.project.named_files import write_named_files
from mvad_names.tables.captions import CAPTIONS, CLIPS
from mvad_names.video.reader import probe
from mvad_names.video.survey import survey

SRT = "1\n00:00:00,500 --> 00:00:01,500\nZoë waves,\nthen sits.\n\n"
VTT = "WEBVTT\n\n1\n00:00:00.500 --> 00:00:01.500\n<v Tom>Ask Mara.\n\n"
ASS = (
    "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Dialogue: 0,0:00:00.50,0:00:01.50,Default,Tom,0,0,0,,Ask Mara, now.\n"
)


def surveyed(path, thorough=True):
    return survey(path, probe(path).duration, thorough)


@pytest.fixture
def with_text(cards, encode, tmp_path):
    """A Matroska film that holds a subtitle file as its first stream."""

    def with_text(suffix, content, disposition=0, **tags):
        (path := tmp_path / f"text{suffix}").write_text(content, encoding="utf-8")

        def before(file):
            stream = file.add_stream_from_template(text.streams[0])
            stream.disposition = disposition
            stream.metadata.update(tags)
            packets = [packet for packet in text.demux() if packet.size]
            for packet in packets:
                packet.stream = stream
            return packets

        with av.open(path) as text:
            return encode("film.mkv", cards.deck(50), before=before)

    return with_text


@pytest.mark.parametrize("thorough", [True, False])
def test_streams_joined_end_to_end_last_as_long_as_both(cards, encode, thorough):
    path = encode("film.ts", cards.deck(50), "mpeg2video")
    path.write_bytes(2 * path.read_bytes())
    assert surveyed(path, thorough).duration == pytest.approx(4, abs=0.05)


@pytest.mark.parametrize("name", ["film.mkv", "film.mp4", "film.ts"])
@pytest.mark.parametrize("lead", [0, 2])
def test_a_picture_that_starts_after_the_sound_has_a_lead(cards, encode, name, lead):
    def sound(file):
        stream = file.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame("fltp", "mono", 4 * 8000)
        silence.planes[0].update(bytes(silence.planes[0].buffer_size))
        silence.sample_rate, silence.pts, silence.time_base = 8000, 0, Fraction(1, 8000)
        return stream.encode(silence) + stream.encode()

    found = surveyed(encode(name, cards.deck(50), stamps=range(1000 * lead, 1000 * lead + 2000, 40), before=sound))
    assert (found.lead, found.duration) == pytest.approx((lead, 2), abs=0.15)


def test_a_masters_timecode_is_read(cards, encode):
    path = encode("film.mov", cards.deck(5), prepare=lambda stream: stream.metadata.update(timecode="09:59:30:00"))
    assert surveyed(path).timecode == "09:59:30:00"


@pytest.mark.parametrize(("suffix", "content"), [(".srt", SRT), (".vtt", VTT), (".ass", ASS)])
def test_a_text_stream_comes_out_as_the_file_that_went_in(with_text, suffix, content):
    assert surveyed(with_text(suffix, content)).texts == {f".stream0{suffix}": content.encode()}


@pytest.mark.parametrize(
    ("marks", "endings"),
    [
        ({"disposition": Disposition.descriptions, "language": "eng"}, [".stream0.ad.srt"]),
        ({"title": "Audio Description"}, [".stream0.ad.srt"]),
        ({"language": "fre"}, []),
        ({"disposition": Disposition.forced}, []),
    ],
)
def test_a_stream_of_descriptions_is_marked_and_a_translation_is_passed_over(with_text, marks, endings):
    assert list(surveyed(with_text(".srt", SRT, **marks)).texts) == endings


@pytest.mark.slow
def test_a_single_film_brings_its_stream_of_descriptions_and_gets_a_named_copy(with_text, new_project, tmp_path):
    content = SRT.replace("Zoë", "SOMEONE")
    film = with_text(".srt", content, Disposition.descriptions)
    (tmp_path / "text.srt").unlink()
    project = new_project(film)
    project.run("python", "stages/ingest.py")
    assert CLIPS.read(project.data)[["video", "start", "end"]].to_numpy().tolist() == [["film", 0.5, 1.5]]
    names = CAPTIONS.read(project.data).assign(start=0, end=len("SOMEONE"), character="Zoë")
    (copy,) = write_named_files(project.data, names, project.root / "named")
    assert (copy.name, copy.read_text(encoding="utf-8")) == ("film.stream0.ad.srt", SRT)
