"""Vectors for verbs: MiniLM's, or GloVe's from the user's file, as in the paper."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.errors import UserError
from mvad_names.files import sha256
from mvad_names.models.minilm import embed_sentences, minilm_file

GLOVE_WIDTH = 300
LONGEST_LINE_BYTES = 2**16


def embed_verbs(mentions: pd.DataFrame, glove: Path | None) -> pd.DataFrame:
    """A row of numbers for each verb of `mentions`, indexed by the verb."""
    verbs = sorted(mentions["verb"].dropna().unique())
    return pd.DataFrame(verb_vectors(verbs, glove), index=verbs)


def verb_vectors(verbs: Sequence[str], glove: Path | None = None) -> NDArray[np.float32]:
    """(verbs, width). A verb that GloVe lacks gets zeros."""
    return glove_vectors(verbs, glove) if glove else embed_sentences([f"to {verb}" for verb in verbs])


def describe_source(glove: Path | None) -> dict[str, str]:
    """Which vectors those are, for a release's manifest."""
    return {"kind": "glove" if glove else "minilm", "sha256": sha256(glove or minilm_file())}


def glove_vectors(verbs: Sequence[str], path: Path) -> NDArray[np.float32]:
    """From GloVe's text file, or its zip as published. A verb of several words gets their mean."""
    if not path.is_file():
        raise UserError(f"`train.verbs` names {path}, which is no file. Set it to `minilm`, or to GloVe's file.")
    words = {word.encode() for verb in verbs for word in verb.lower().split()}
    try:
        width, found = _look_up(words, _lines(path))
    except (ValueError, zipfile.BadZipFile, EOFError) as error:
        raise UserError(f"{path} is not a GloVe file ({error}). Each line holds a word and its numbers.") from None
    if words and not found:
        raise UserError(f"{path} holds none of the captions' verbs. Is it GloVe for their language?")
    vectors = np.zeros((len(verbs), width), np.float32)
    for row, verb in enumerate(verbs):
        if known := [found[word] for word in verb.lower().encode().split() if word in found]:
            vectors[row] = np.mean(known, axis=0)
    return vectors


def _look_up(words: set[bytes], lines: Iterable[bytes]) -> tuple[int, dict[bytes, NDArray[np.float32]]]:
    width, found = 0, dict[bytes, NDArray[np.float32]]()
    for line in lines:
        word, _, rest = line.partition(b" ")
        if width < 2:  # the first line; with one number it is the header that gensim adds
            width = len(np.array(rest.split(), np.float32))
        # The 840B file has tokens that hold spaces, such as "at name@domain.com": their lines are longer.
        if word in words and word not in found and len(numbers := rest.split()) == width:
            found[word] = np.array(numbers, np.float32)
            if len(found) == len(words):
                break
    return width, found


def _lines(path: Path) -> Iterator[bytes]:
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield from iter(lambda: file.readline(LONGEST_LINE_BYTES), b"")
        return
    with zipfile.ZipFile(path) as archive:
        texts = [member for member in archive.infolist() if member.filename.endswith(".txt")]
        if not texts:
            raise ValueError("it holds no .txt file")
        # glove.6B.zip holds four widths: the paper's is wanted, else the widest.
        chosen = max(texts, key=lambda member: (f"{GLOVE_WIDTH}d" in member.filename, member.file_size))
        with archive.open(chosen) as packed:
            yield from iter(lambda: packed.readline(LONGEST_LINE_BYTES), b"")
