"""Whatever the file, frame n shows picture n at its true time, however it is reached."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mvad_names.params.tracks import FramesParams
from mvad_names.tables.tracks import FRAMES, PACKETS
from mvad_names.video import reader
from mvad_names.video.damage import BROKEN_START
from mvad_names.video.decoder import Decoder
from mvad_names.video.reader import Video, probe
from mvad_names.video.sampling import sample_frames
from mvad_names.video.stored import Indexed

COUNT = 60
B_FRAMES = {"x264-params": "bframes=3:b-adapt=0:b-pyramid=normal:scenecut=0"}
OPEN_GOP = {"x264-params": B_FRAMES["x264-params"] + ":open-gop=1"}


@pytest.fixture
def check(cards):
    def check(path, numbers=range(COUNT), times=None, damage=()):
        numbers = list(numbers)
        times = np.arange(len(numbers)) / 25 if times is None else times
        with Video(path) as video:
            early = [(frame.index, cards.number(frame)) for frame in video.at([3, 17])]
            frames = list(video.frames())
            assert [(frame.index, cards.number(frame)) for frame in frames] == list(enumerate(numbers))
            assert early == [(3, numbers[3]), (17, numbers[17])]
            assert [frame.time for frame in frames] == pytest.approx(times, abs=1e-3)
            assert video.times == pytest.approx(times, abs=1e-3)
            for wanted in reversed(frames):
                (sought,) = video.at([wanted.index])
                assert (sought.index, sought.time) == (wanted.index, wanted.time)
                assert np.array_equal(sought.grey, wanted.grey)
            assert video.damage == list(damage)

    return check


def copy(packet, data=None, shift=0):
    twin = av.Packet(bytes(packet) if data is None else data)
    twin.pts, twin.dts, twin.is_keyframe = packet.pts + shift, packet.dts + shift, packet.is_keyframe
    twin.duration = packet.duration
    return twin


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("b-frames.mp4", "libx264", B_FRAMES),
        ("b-frames.mkv", "libx264", B_FRAMES),
        ("b-frames.ts", "libx264", B_FRAMES),
        ("b-frames.avi", "libx264", B_FRAMES),
        ("b-frames.flv", "libx264", B_FRAMES),
        ("open-gop.mp4", "libx264", OPEN_GOP),
        ("open-gop.ts", "libx264", OPEN_GOP),
        ("gradual-refresh.mkv", "libx264", {"x264-params": "intra-refresh=1:bframes=0:scenecut=0"}),
        ("hevc.mp4", "libx265", {}),
        ("vp8.webm", "libvpx", {}),
        ("vp9.webm", "libvpx-vp9", {"cpu-used": "8"}),
        ("av1.mkv", "libsvtav1", {"b": "0"}),
        ("xvid.avi", "mpeg4", {"bf": "2"}),
        ("dvd.vob", "mpeg2video", {"bf": "2"}),
        ("mpeg2.mpg", "mpeg2video", {"bf": "2"}),
        ("mpeg2.ts", "mpeg2video", {"bf": "2"}),
        ("windows.wmv", "wmv2", {}),
        ("studio.mxf", "mpeg2video", {}),
        ("vp8.ogv", "libvpx", {}),
        ("lossless.mkv", "ffv1", {}),
    ],
)
def test_each_codec_and_container_gives_every_frame_in_its_place(encode, cards, check, name, codec, options):
    check(encode(name, cards.deck(COUNT), codec, options=options))


@pytest.mark.parametrize("name", ["phone.mp4", "screen.mkv"])
def test_a_variable_frame_rate_gives_true_times(encode, cards, check, name):
    stamps = np.cumsum([0, *np.random.default_rng(0).choice([17, 33, 100, 700], COUNT - 1)])
    check(encode(name, cards.deck(COUNT), stamps=stamps.tolist(), options=B_FRAMES), times=stamps / 1000)


def test_frames_dropped_from_an_avi_leave_a_gap_in_time(encode, cards, check):
    def drop(packets):
        return [copy(packet, shift=10 * (packet.dts >= 30)) for packet in packets]

    ticks = np.r_[0:30, 40 : COUNT + 10]
    check(encode("capture.avi", cards.deck(COUNT), "mpeg4", edit=drop), times=ticks / 25)


@pytest.mark.parametrize("name", ["late.mp4", "late.mkv", "late.ts"])
def test_time_counts_from_the_first_frame(encode, cards, check, name):
    check(encode(name, cards.deck(COUNT), stamps=[3_600_000 + 40 * n for n in range(COUNT)], options=B_FRAMES))


def test_frames_hidden_by_an_edit_list_are_not_counted(encode, cards, check):
    """As `ffmpeg -ss ... -c copy` leaves a clip that starts between keyframes."""
    stamps = [40 * (n - 5) for n in range(COUNT)]
    check(encode("trimmed.mp4", cards.deck(COUNT), stamps=stamps, options=B_FRAMES), range(5, COUNT))


def test_a_recording_that_starts_between_keyframes_counts_from_its_first_whole_picture(encode, cards, check):
    path = encode("aired.ts", cards.deck(COUNT), options=B_FRAMES, edit=lambda packets: packets[4:])
    check(path, range(12, COUNT), damage=[(BROKEN_START, 0)])


def test_b_frames_stamped_in_decoding_order_still_come_in_presentation_order(encode, cards, check):
    def restamp(packets):
        for number, packet in enumerate(packets):
            packet.pts = packet.dts = number
        return packets

    check(encode("remuxed.mkv", cards.deck(COUNT), options=B_FRAMES, edit=restamp))


def test_xvid_with_packed_frames(encode, cards, check):
    """A B-frame rides in the packet before it, and an uncoded frame holds its place."""
    vop, uncoded = b"\0\0\1\xb6", b"\0\0\1\xb6\x50\x4f"

    def pack(packets):
        data = [bytes(packet) for packet in packets]
        is_b = [packet[packet.index(vop) + 4] >> 6 == 2 for packet in data]
        assert sum(is_b) > 20
        for number in np.flatnonzero(is_b):
            data[number - 1], data[number] = data[number - 1] + data[number], uncoded
        data[0] = data[0].replace(vop, b"\0\0\1\xb2DivX503b1393p" + vop, 1)
        return [copy(packet, content) for packet, content in zip(packets, data, strict=True)]

    check(encode("packed.avi", cards.deck(COUNT + 1), "mpeg4", options={"bf": "1"}, edit=pack), range(COUNT + 1))


def test_the_empty_frames_that_xvid_writes_while_it_starts_up_take_no_time(encode, cards, check):
    def stall(packets):
        return [copy(packet, shift=3 * bool(number)) for number, packet in enumerate(packets)]

    check(encode("xvid.avi", cards.deck(COUNT), "mpeg4", options={"bf": "2"}, edit=stall))


@pytest.mark.parametrize("stated", [0, 7, 5000])
def test_the_stated_frame_count_is_not_believed(encode, cards, check, stated):
    path = encode("miscounted.avi", cards.deck(COUNT), "mpeg4")
    data = bytearray(path.read_bytes())
    for offset in (data.index(b"avih") + 24, data.index(b"strh") + 40):
        assert int.from_bytes(data[offset : offset + 4], "little") == COUNT
        data[offset : offset + 4] = stated.to_bytes(4, "little")
    path.write_bytes(data)
    check(path)


def test_a_live_recording_with_no_length_or_index_is_measured(encode, cards, check):
    path = encode("live.mkv", cards.deck(COUNT), muxer={"live": "1"})
    check(path)
    assert probe(path).duration == pytest.approx(COUNT / 25, abs=0.1)


def test_a_size_that_changes_midway_becomes_the_first_size(encode, cards, check, tmp_path):
    """The two parts are joined end to end, so the clock starts anew too."""
    large = [card.repeat(2, axis=0).repeat(2, axis=1) for card in cards.deck(30, start=30)]
    parts = encode("small.ts", cards.deck(30), options=B_FRAMES), encode("large.ts", large, options=B_FRAMES)
    (path := tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    check(path)
    with Video(path) as video:
        (frame,) = video.at([45])
    assert frame.rgb().shape == (96, 160, 3)
    assert frame.crop(cards.MARK, (8, 8))[4, 4].tolist() == pytest.approx(cards.RED, abs=6)


@pytest.mark.parametrize("attached", [True, False])
def test_cover_art_in_the_first_stream_is_passed_over(encode, cards, check, attached):
    def cover(file):
        stream = file.add_stream("mjpeg", 25)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 600, 600, "yuvj420p"
        if attached:
            stream.disposition = av.stream.Disposition.attached_pic
        return stream.encode(av.VideoFrame.from_ndarray(np.zeros((600, 600, 3), np.uint8), "rgb24")) + stream.encode()

    check(encode("covered.mp4" if attached else "covered.mkv", cards.deck(COUNT), before=cover))


def test_two_hours_at_23_976_do_not_drift(encode, cards):
    loop, loops, rate = 1009, 172, Fraction(24000, 1001)

    def repeat(packets):
        return (copy(packet, shift=loop * turn) for turn in range(loops) for packet in packets)

    deck = [card[::4, ::2].copy() for card in cards.deck(loop)]
    with Video(encode("feature.mkv", deck, rate=rate, options=B_FRAMES | {"g": "48", "b": "0"}, edit=repeat)) as video:
        assert video.info.fps == pytest.approx(23.976, abs=1e-3)
        assert np.abs(video.times - np.arange(loop * loops) * 1001 / 24000).max() < 1e-3
        wanted = [1, 86_313, 172_627, loop * loops - 1]
        assert [cards.number(frame) for frame in video.at(wanted)] == [number % loop for number in wanted]


def test_a_far_frame_of_an_avi_is_reached_by_seeking_once_the_file_is_indexed(encode, cards, monkeypatch):
    monkeypatch.setattr(reader, "NEAR_START", 20)
    path = encode("film.avi", cards.deck(COUNT), "mpeg4", options={"bf": "2"})
    with Video(path) as video:
        assert [cards.number(frame) for frame in video.frames(47, 50)] == [47, 48, 49]
    decoded = count_decoded(monkeypatch)
    with Video(path) as video:
        assert [cards.number(frame) for frame in video.at([50])] == [50]
    assert len(decoded) < 12


@pytest.mark.parametrize(("name", "codec", "options"), [("a.avi", "mpeg4", {"bf": "2"}), ("a.webm", "libvpx", {})])
def test_the_stored_index_spares_another_worker_decoding_the_film(
    encode, cards, monkeypatch, defaults, tmp_path, name, codec, options
):
    monkeypatch.setattr(reader, "NEAR_START", 20)
    path = encode(name, cards.deck(COUNT), codec, options=options)
    found = sample_frames(path, 0, 1, defaults(FramesParams))
    for table, rows in ((FRAMES, found["index"]), (PACKETS, found["packets"])):
        table.write(tmp_path, rows.assign(movie="movie", video="a"))
    reader._known.cache_clear()
    decoded = count_decoded(monkeypatch)
    with Video(Indexed(path, tmp_path, "movie", "a")) as video:
        assert [(cards.number(frame), frame.time) for frame in video.at([50])] == [(50, pytest.approx(2))]
    assert len(decoded) < 12


def count_decoded(monkeypatch):
    decoded, pictures = [], Decoder.pictures
    monkeypatch.setattr(Decoder, "pictures", lambda *args: (decoded.append(1) or one for one in pictures(*args)))
    return decoded


def test_only_the_frames_that_are_needed_are_decoded(encode, cards, monkeypatch):
    path = encode("long-gop.mp4", cards.deck(COUNT), options=B_FRAMES | {"g": "30"})
    decoded = count_decoded(monkeypatch)
    with Video(path) as video:
        assert (len(video.times), video.keyframes.tolist(), decoded) == (COUNT, [0, 30], [])
        assert [cards.number(frame) for frame in video.at([55])] == [55]
    assert len(decoded) <= 15  # 26 lie between the keyframe and the frame, and every other one is no reference


def test_any_choice_of_frames_gives_those_that_exist(encode, cards):
    with Video(encode("clip.mp4", cards.deck(COUNT), options=OPEN_GOP)) as video:

        @settings(suppress_health_check=list(HealthCheck))
        @given(st.lists(st.integers(-3, COUNT + 3)))
        def choose(wanted):
            expected = sorted(set(wanted) & set(range(COUNT)))
            assert [(f.index, cards.number(f)) for f in video.at(wanted)] == list(zip(expected, expected, strict=True))

        choose()


def test_two_readings_of_one_video_do_not_disturb_each_other(encode, cards):
    with Video(encode("clip.mp4", cards.deck(COUNT), options=B_FRAMES)) as video:
        pairs = zip(video.frames(0, 30), video.frames(30), strict=True)
        assert [(cards.number(a), cards.number(b)) for a, b in pairs] == [(n, n + 30) for n in range(30)]


def test_a_video_replaced_under_the_same_name_is_read_anew(encode, cards, check):
    check(encode("clip.avi", cards.deck(COUNT), "mpeg4"))
    check(encode("clip.avi", cards.deck(20, start=100), "mpeg4"), range(100, 120))
