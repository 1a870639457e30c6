import zipfile

import numpy as np
import pytest

from mvad_names.errors import UserError
from mvad_names.naming.matcher.verbs import verb_vectors

GLOVE = "the 0.418 0.24968 -0.41242\nlook name@domain.com 9 9 9\nlook 1 -2 3e-1\nup 3 4 0.1\nrésumé 5 5 5\n"


@pytest.mark.parametrize("text", [GLOVE, GLOVE.replace("\n", "\r\n"), f"5 3\n{GLOVE}"])
def test_glove_is_read_from_its_text_file(tmp_path, text):
    (path := tmp_path / "glove.txt").write_bytes(text.encode())
    found = verb_vectors(["look", "look up", "Résumé", "absent"], path)
    assert np.allclose(found, [[1, -2, 0.3], [2, 1, 0.2], [5, 5, 5], [0, 0, 0]])


def test_of_several_widths_in_a_zip_the_papers_is_taken(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "glove.6B.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for width in (50, 300, 100):
            archive.writestr(f"glove.6B.{width}d.txt", "".join(f"{word}{' 0.5' * width}\n" for word in ("the", "run")))
    assert verb_vectors(["run"], path).tolist() == [[0.5] * 300]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("glove.txt", None, "is no file"),
        ("glove.txt", b"<html> <head> not found", "not a GloVe file"),
        ("glove.zip", b"PK\x03\x04 cut short", "not a GloVe file"),
        ("glove.txt", b"laufen 1 2 3\n", "none of the captions' verbs"),
    ],
)
def test_a_file_that_is_not_glove_is_named(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        verb_vectors(["run"], tmp_path / name)


def test_minilm_puts_like_verbs_together():
    walk, stroll, drink, sip = verb_vectors(["walk", "stroll", "drink", "sip"])
    assert walk @ stroll > max(walk @ drink, walk @ sip)
    assert drink @ sip > max(drink @ walk, drink @ stroll)
