"""A release of format 1, written out here with none of the library's code. Every later version must read it."""

import hashlib
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mvad_names
from mvad_names.release.diff import diff
from mvad_names.release.export import export
from mvad_names.release.verify import verify

TYPES = {"s": pa.string(), "i": pa.int32(), "f": pa.float32(), "d": pa.float64()}
SHARD = "Up-1-f7b5b5d1.parquet"
SIDES = "x_min:f y_min:f x_max:f y_max:f body_x_min:f body_y_min:f body_x_max:f body_y_max:f"
TABLES = {
    "videos": (
        "video:s file:s sha256:s width:i height:i pixel_aspect:d duration:d fps:d frames:i",
        [("v", "Up 1/v.avi", "ab" * 32, 64, 48, 1, 0.8, 25, 20)],
    ),
    "clips": ("clip:s video:s start:d end:d position:i", [("v", "v", None, None, 0)]),
    "captions": (
        "clip:s caption:i text:s someone:s tagged:s",
        [("v", 0, "Ana runs.", "SOMEONE runs.", "SOMEONE<Ana> runs.")],
    ),
    "characters": ("character:s mentions:i appearances:i tracks:i", [("Ana", 1, 1, 1)]),
    "trajectories": (
        "video:s trajectory:s first_frame:i last_frame:i label:s origin:s reviewers:i confidence:f train_label:s",
        [("v", "Up 1/v/0", 2, 17, "Ana", "review", 2, 1, "Ana")],
    ),
    "tracks": ("video:s track:s trajectory:s first_frame:i", [("v", "Up 1/v/0/2", "Up 1/v/0", 2)]),
    "boxes": (
        f"video:s trajectory:s frame:i time:d {SIDES} method:s",
        [("v", "Up 1/v/0", frame, frame / 25, 20, 5, 30, 15, 10, 5, 40, 35, "mtcnn") for frame in range(2, 18)],
    ),
    "appearances": ("clip:s trajectory:s track:s", [("v", "Up 1/v/0", "Up 1/v/0/2")]),
    "mentions": (
        "clip:s caption:i start:i end:i character:s verb:s origin:s guess:s guess_confidence:f",
        [("v", 0, 0, 3, "Ana", "run", "auto", None, None)],
    ),
    "links": ("clip:s caption:i start:i trajectory:s track:s", [("v", 0, 0, "Up 1/v/0", "Up 1/v/0/2")]),
    "splits": ("clip:s split:s", [("v", "test")]),
}
MANIFEST = {
    "format": 1,
    "name": "first",
    "version": "1.0.0",
    "license": "unknown",
    "code": {"version": "0.1.0", "stages": {"track": "cd" * 32}},
    "parameters": {"split": {"seed": 0}},
    "weights": {"face": {"kind": "vggface2", "sha256": "ef" * 32}},
    "skipped": {"files": 0, "faults": 0},
    "movies": ["Up 1"],
    "videos": {"Up 1/v.avi": "ab" * 32},
}


@pytest.fixture
def release(tmp_path):
    root, files = tmp_path / "release", {}
    for name, (columns, rows) in TABLES.items():
        schema = pa.schema([(column[:-2], TYPES[column[-1]]) for column in f"movie:s {columns}".split()])
        records = [dict(zip(schema.names, ("Up 1", *row), strict=True)) for row in rows]
        path = root / f"tables/{name}.parquet/{SHARD}"
        path.parent.mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(records, schema), path)
        files[path.relative_to(root).as_posix()] = hashlib.sha256(path.read_bytes()).hexdigest()
    (root / "manifest.json").write_text(json.dumps(MANIFEST | {"files": files}))
    return mvad_names.load(root)


def test_format_1_loads(release):
    assert (release.manifest.version, release.movies) == ("1.0.0", ["Up 1"])
    for name, (_, rows) in TABLES.items():
        assert len(getattr(release, name)) == len(getattr(release.movie("Up 1"), name)) == len(rows)
    assert release.trajectories[["label", "origin", "reviewers"]].to_numpy().tolist() == [["Ana", "review", 2]]


def test_format_1_is_verified_compared_and_exported(release, packed, tmp_path):
    assert list(verify(release)) == []
    assert ("faces", "Up 1", "Up 1/v/0", "Ana", None) in diff(release, mvad_names.load(packed))
    export(release, tmp_path / "mot", "mot")
    assert (tmp_path / "mot/Up 1/v/gt/gt.txt").read_text().startswith("3,1,20.00,5.00,10.00,10.00,1,1,1\n")
