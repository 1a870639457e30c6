"""A source made of given files, and captions parsed as one movie."""

import itertools
import re
from pathlib import Path

import pandas as pd
import pytest

from mvad_names.captions.mentions import parse_movie
from mvad_names.captions.read import read_captions
from mvad_names.captions.write import named_copies
from mvad_names.params.captions import IngestParams
from mvad_names.source.scan import SourceFile, scan
from mvad_names.source.videos import video_ids


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """`read({"movie/captions.tsv": text or bytes}, ["movie/a.mp4"])`. Videos last a minute, or have `facts`."""
    home, numbers = tmp_path_factory.mktemp("sources"), itertools.count()

    def read(files, videos=(), given=None, pad=0, offset=0, one_film=False, **facts):
        folder = home / str(next(numbers))
        for root, contents in (("source", files), ("given", given or {})):
            (folder / root).mkdir(parents=True)
            for name, content in contents.items():
                (path := folder / root / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        listed = [SourceFile(Path(name), name, name.split("/")[0]) for name in videos]
        ids = video_ids(listed)
        rows = [(file.movie, ids[file.name], file.name, "broken" not in file.name) for file in listed]
        table = pd.DataFrame(rows, columns=["movie", "video", "file", "usable"]).assign(**{"duration": 60.0} | facts)
        texts = scan(folder / "source", folder / "given").texts
        return read_captions(texts, table, IngestParams(pad=pad, offset=offset), one_film)

    return read


@pytest.fixture(scope="session")
def rows():
    """`rows(table, "clip text")` is those columns as tuples, with None for null."""
    return lambda table, names: [tuple(row) for row in table[names.split()].to_numpy(object, na_value=None)]


@pytest.fixture(scope="session")
def parse():
    """`parse(texts, cast)` is the mentions, with their `words`. A cast entry is a name, or a name and an alias."""

    def parse(texts, cast=(), **options):
        pairs = [(entry, None) if isinstance(entry, str) else entry for entry in cast]
        found = parse_movie(texts, pairs, **options)["mentions"]
        return found.assign(words=[texts[row][a:b] for row, a, b in found[["row", "start", "end"]].to_numpy(int)])

    return parse


@pytest.fixture(scope="session")
def fill(read):
    """The bytes of the one caption file, with `name` for each SOMEONE."""

    def fill(files, name):
        found = read(files)
        spans = [
            (*key, *someone.span(), name)
            for *key, text in found.captions.itertuples(index=False)
            for someone in re.finditer(r"SOMEONE|\[\.\.\.\]", text)
        ]
        names = pd.DataFrame(spans, columns=["movie", "clip", "caption", "start", "end", "character"])
        ((file, content),) = named_copies(found.files, names)
        assert file in files
        return content

    return fill
