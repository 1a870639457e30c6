"""What makes a cached result stale, and what does not."""

import itertools

import pytest

from mvad_names import code

SCRIPT = '''"""A stage."""
lazy import av
import tqdm
from mvad_names.video.chunks import chunks
LIMIT = 3
def main():
    return LIMIT
'''


@pytest.fixture
def fingerprint(tmp_path):
    paths = (tmp_path / f"{number}.py" for number in itertools.count())

    def of(text):
        (path := next(paths)).write_text(text, newline="")
        code._version.cache_clear()
        return code.fingerprint(path)

    yield of
    code._version.cache_clear()


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("LIMIT = 3", "# Why.\n\nLIMIT = (3)  # frames", False),
        ("LIMIT = 3", 'LIMIT = 3\n"""In frames."""', False),
        ("A stage.", "Another description.", False),
        ("    return", '    """The limit."""\n    return', False),
        ("\n", "\r\n", False),
        ("LIMIT = 3", "LIMIT = 4", True),
    ],
)
def test_only_an_edit_of_the_code_itself_counts(fingerprint, old, new, stale):
    assert (fingerprint(SCRIPT.replace(old, new)) != fingerprint(SCRIPT)) == stale


@pytest.mark.parametrize(
    ("library", "suffix", "stale"),
    [("av", ".1", True), ("av", "+cpu", False), ("tqdm", ".1", False), ("spacy", ".1", False)],
)
def test_a_new_release_counts_if_the_code_computes_with_it(fingerprint, monkeypatch, library, suffix, stale):
    before, version = fingerprint(SCRIPT), code.metadata.version
    monkeypatch.setattr(code.metadata, "version", lambda name: version(name) + suffix * (name == library))
    assert (fingerprint(SCRIPT) != before) == stale
