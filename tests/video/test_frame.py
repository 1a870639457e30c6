"""Whatever the pixels' format, the picture is upright, in its true colours, with each thing in its place."""

from fractions import Fraction

import av
import numpy as np
import pytest

from mvad_names.video.frame import cut, resize
from mvad_names.video.reader import Video, probe


def first(path):
    with Video(path) as video:
        return next(video.frames())


def assert_shows_the_card(frame, cards, tolerance=6):
    picture = frame.rgb().astype(int)
    assert picture[28, 32] == pytest.approx(cards.RED, abs=tolerance)
    assert picture[28, 120] == pytest.approx(cards.GROUND, abs=tolerance)
    assert frame.crop(cards.MARK, (16, 12))[2:-2, 2:-2].mean(axis=(0, 1)) == pytest.approx(cards.RED, abs=tolerance)
    assert cards.number(frame) == 5
    assert frame.glimpse((10, 6))[5] // 128 == pytest.approx([1, 0, 1, 0, 0, 0, 0, 0, 0, 0])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation_in_the_metadata_is_applied(encode, cards, degrees, mirrored):
    """The metadata says: turn so far anticlockwise, then mirror."""
    card = cards.draw(5)
    stored = np.rot90(card[:, ::-1] if mirrored else card, -degrees // 90).copy()
    path = encode("phone.mp4", [stored] * 2, prepare=lambda stream: stream.set_display_rotation(degrees, mirrored))
    assert probe(path)[:2] == (160, 96)
    assert_shows_the_card(first(path), cards)


@pytest.mark.parametrize(("degrees", "expected"), [(0, (160, 96, 64 / 45)), (90, (96, 160, 45 / 64))])
def test_anamorphic_pixels_are_kept_and_their_shape_is_told(encode, cards, degrees, expected):
    def squeeze(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(64, 45)
        stream.set_display_rotation(degrees)

    assert probe(encode("dvd.mp4", cards.deck(2), prepare=squeeze))[:3] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("ten-bit.mkv", "libx265", "yuv420p10le"),
        ("master.mov", "prores", "yuv422p10le"),
        ("full-chroma.mp4", "libx264", "yuv444p"),
        ("full-range.avi", "mjpeg", "yuvj422p"),
        ("rgb.mov", "png", "rgb24"),
        ("alpha.mkv", "ffv1", "bgra"),
        ("packed.avi", "rawvideo", "yuyv422"),
    ],
)
def test_each_pixel_format_gives_the_same_colours(encode, cards, name, codec, pix_fmt):
    assert_shows_the_card(first(encode(name, [cards.draw(5)] * 2, codec, pix_fmt=pix_fmt)), cards)


@pytest.mark.parametrize("pix_fmt", ["gray", "gray16le"])
def test_grey_video_gives_grey_rgb(encode, pix_fmt):
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (16, 256, 3)).copy()
    assert np.abs(first(encode("silent.mkv", [ramp], "ffv1", pix_fmt=pix_fmt)).rgb() - ramp.astype(int)).max() <= 4


def flat(luma, blue, red):
    """A picture of one 10-bit colour."""
    picture = av.VideoFrame(64, 64, "yuv420p10le")
    for plane, value in zip(picture.planes, (luma, blue, red), strict=True):
        plane.update(np.full(plane.buffer_size // 2, value, "<u2"))
    return picture


def test_a_tagged_colour_space_is_followed(encode):
    red = flat(250, 409, 960)  # in BT.709, from the table of ITU-R BT.1729
    path = encode("hd.mkv", [red], "ffv1", pix_fmt="yuv420p10le", options={"colorspace": "bt709"})
    assert first(path).rgb()[32, 32].tolist() == pytest.approx((255, 0, 0), abs=3)


@pytest.mark.parametrize(("curve", "grey_card", "white"), [("smpte2084", 0.38, 0.58), ("arib-std-b67", 0.38, 0.75)])
def test_hdr_is_mapped_to_standard_brightness(encode, curve, grey_card, white):
    """The signal levels are those of ITU-R BT.2408. On an ordinary screen a grey card is about 110, white near 255."""
    tags = {"color_trc": curve, "color_primaries": "bt2020", "colorspace": "bt2020nc"}
    pictures = [flat(round(64 + 876 * level), 512, 512) for level in (0, grey_card, white)]
    with Video(encode("hdr.mp4", pictures, "libx265", pix_fmt="yuv420p10le", options=tags)) as video:
        frames = list(video.frames())
    assert [frame.rgb().mean() for frame in frames] == pytest.approx([0, 110, 250], abs=7)
    assert [frame.grey.mean() for frame in frames] == pytest.approx([16, 110, 231], abs=7)
    assert [frame.glimpse((8, 8)).mean() for frame in frames] == pytest.approx([16, 110, 231], abs=7)


def test_an_odd_size_is_kept(encode, cards):
    odd = np.pad(cards.draw(5), [(0, 1), (0, 1), (0, 0)], "edge")
    frame = first(encode("odd.webm", [odd], "libvpx-vp9"))
    assert (frame.grey.shape, frame.rgb().shape, frame.rgb(80).shape) == ((97, 161), (97, 161, 3), (48, 80, 3))
    assert_shows_the_card(frame, cards)


def test_letterbox_bars_are_part_of_the_frame(encode, cards):
    frame = first(encode("wide.mp4", [np.pad(cards.draw(5), [(32, 32), (0, 0), (0, 0)])]))
    assert frame.rgb()[:28].max() < 4
    assert frame.crop(np.add(cards.MARK, [0, 32, 0, 32]), (8, 8))[4, 4].tolist() == pytest.approx(cards.RED, abs=6)


@pytest.mark.parametrize(("name", "codec"), [("dvd.mpg", "mpeg2video"), ("aired.ts", "libx264")])
def test_interlaced_motion_has_no_comb(encode, cards, name, codec):
    """Each field is a card of its own, so woven together the bars would be striped."""
    woven = cards.deck(40)[::2]
    for picture, later in zip(woven, cards.deck(40)[1::2], strict=True):
        picture[1::2] = later[1::2]
    with Video(encode(name, woven, codec, options={"flags": "+ildct+ilme", "field_order": "tt"})) as video:
        frames = list(video.frames())
    assert [cards.number(frame) for frame in frames] == list(range(0, 40, 2))
    assert max(np.ptp(frame.grey[70:90, 8]) for frame in frames) < 20


def test_a_crop_is_black_past_the_edge(encode, cards):
    frame = first(encode("clip.mp4", [cards.draw(5)]))
    crop = frame.crop([144, -16, 176, 16], (32, 32))
    assert crop[20:, :12].mean(axis=(0, 1)) == pytest.approx(cards.GROUND, abs=4)
    assert max(crop[:14].max(), crop[:, 18:].max(), frame.crop([-90, -90, -10, -10], (8, 8)).max()) == 0


@pytest.mark.parametrize("box", [(10.25, 20.5, 50.25, 60.5), (3, 7, 243, 187), (100, 100, 104, 104)])
def test_a_cut_lies_where_its_box_does_at_any_scale(box):
    """On a ramp, a pixel's value is its position."""
    ramp = np.tile(np.arange(256, dtype=np.uint8), (256, 1))
    x, y = (box[axis] + (np.arange(20) + 0.5) * (box[axis + 2] - box[axis]) / 20 - 0.5 for axis in (0, 1))
    assert cut(ramp, np.array(box), (20, 20), 0)[10, 1:-1] == pytest.approx(x[1:-1], abs=1.6)
    assert cut(ramp.T.copy(), np.array(box), (20, 20), 0)[1:-1, 10] == pytest.approx(y[1:-1], abs=1.6)


def test_shrinking_fine_stripes_gives_grey_not_moire():
    stripes = np.tile(np.array([0, 255], np.uint8), (400, 200))
    assert resize(stripes, (57, 57)) == pytest.approx(127.5, abs=2)
    assert cut(stripes, np.array([20.0, 20, 340, 340]), (57, 57), 0) == pytest.approx(127.5, abs=2)


@pytest.mark.parametrize(("mode", "axis"), [("left_right", 1), ("top_bottom", 0)])
@pytest.mark.parametrize("squeeze", [1, 2])
def test_flagged_3d_shows_one_eye_in_its_true_shape(cards, encode, mode, axis, squeeze):
    eyes = [card[:, ::squeeze] if axis else card[::squeeze] for card in (cards.draw(5), cards.draw(9))]
    path = encode("a.mkv", [np.concatenate(eyes, axis)] * 2, prepare=lambda s: s.metadata.update(stereo_mode=mode))
    with Video(path) as video:
        frame, (width, height, aspect, *_) = next(video.frames()), video.info
        assert (frame.rgb().shape, cards.number(frame)) == (eyes[0].shape, 5)
        assert width * aspect / height == pytest.approx(cards.WIDTH / cards.HEIGHT)
