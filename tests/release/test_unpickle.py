import pickle
from collections import OrderedDict, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mvad_names.errors import UserError
from mvad_names.release.importing.tracks import read_tracks
from mvad_names.release.importing.unpickle import read_pickle

BOXES = [(7, 10, 20, 30, 40), (8, 11, 20, 31, 40)]

# The opcodes that Python 2 writes: `str` is bytes, and so is the content of a NumPy number.
PYTHON_2 = {
    "text": (
        b"(dp1\nS'M'\n(dS'videos'\n(dS'DVS1'\n(dS'Zo\\xc3\\xab'\n(l(l"
        b"(I7\ncnumpy.core.multiarray\nscalar\n(cnumpy\ndtype\n(S'i4'\nI0\nI1\ntR(I3\nS'<'\nNNNI-1\nI-1\nI0\ntb"
        b"S'\\xc8\\x00\\x00\\x00'\ntRI20\nL230L\nI40\ntaassss."
    ),
    "binary": (
        b"\x80\x02}U\x01M}U\x06videos}U\x04DVS1}U\x04Zo\xc3\xab]](K\x07"
        b"cnumpy.core.multiarray\nscalar\ncnumpy\ndtype\nU\x02i4K\x00K\x01\x87R(K\x03U\x01<NNNJ\xff\xff\xff\xff"
        b"J\xff\xff\xff\xffK\x00tbU\x04\xc8\x00\x00\x00\x86RK\x14K\xe6K(taassss."
    ),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("pickles") / "mvad-names.pkl"

    def save(content):
        path.write_bytes(content)
        return path

    return save


def official(track, protocol=2):
    return pickle.dumps({"M": {"videos": {"DVS1": {"Ana": [track]}}}}, protocol)


@pytest.mark.parametrize("content", PYTHON_2.values(), ids=PYTHON_2)
def test_a_python_2_pickle_with_numpy_numbers_is_read(saved, content):
    (track,) = read_tracks(saved(content))["M"]["DVS1"]
    assert (track.character, track.frames.tolist(), track.boxes.tolist()) == ("Zoë", [7], [[200, 20, 230, 40]])


@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize(
    "track",
    [
        [tuple(map(np.int64, box)) for box in BOXES],
        [np.array(box, np.float32) for box in BOXES[::-1]],
        np.array(BOXES, ">i2"),
        np.asfortranarray(BOXES),
    ],
    ids=["scalars", "rows", "big-endian", "fortran"],
)
def test_numpy_values_read_as_plain_ones_do(saved, track, protocol):
    (read,) = read_tracks(saved(official(track, protocol)))["M"]["DVS1"]
    assert np.column_stack([read.frames, read.boxes]).tolist() == [list(box) for box in BOXES]


@pytest.mark.parametrize("protocol", [2, 4])
def test_the_standard_librarys_dicts_read_as_plain_ones(saved, protocol):
    value = OrderedDict(a=defaultdict(list, b=[1]), c={np.str_("Zoë"): 2})
    assert read_pickle(saved(pickle.dumps(value, protocol))) == {"a": {"b": [1]}, "c": {"Zoë": 2}}


def test_a_pickle_that_would_call_a_function_is_refused_and_the_call_is_not_made(saved, tmp_path):
    class Maker:
        def __reduce__(self):
            return open, (str(tmp_path / "made"), "w")

    with pytest.raises(UserError, match=r"it would run '.*open'"):
        read_pickle(saved(pickle.dumps({"M": Maker()})))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cannot be read"),
        (official(BOXES)[:-9], "cannot be read"),
        (official(np.array(BOXES, object)), "not numbers or text"),
        (pickle.dumps([1]), "at its top level"),
        (pickle.dumps({"M": {}}), "at M: a dict is missing"),
        (official([(1, 2, 3)]), "at M, DVS1, Ana: a track is a list of"),
        (official([(0.5, 1, 1, 2, 2)]), "not a whole number"),
        (official([(0, 1, 1, 2, float("nan"))]), "not finite"),
        (pickle.dumps({"M": {"videos": {"DVS1": {"Ana": [[BOXES[0]] * 10_000] * 10_000}}}}), "over 50,000,000 boxes"),
    ],
    ids=range(9),
)
def test_a_pickle_of_another_shape_is_refused_with_the_place(saved, content, message):
    with pytest.raises(UserError, match=message):
        read_tracks(saved(content))


LEAVES = st.none() | st.integers() | st.floats() | st.text(max_size=3) | st.binary(max_size=3)
ANYTHING = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=2), inner), max_leaves=8
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(ANYTHING)
def test_any_plain_data_in_a_tracks_place_is_read_or_refused_in_one_line(saved, track):
    try:
        assert list(read_tracks(saved(official(track)))) == ["M"]
    except UserError as error:
        assert "at M, DVS1, Ana" in str(error)
