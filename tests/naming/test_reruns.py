"""No edit of a caption, and no decision, decodes a video or runs the image model again."""

from pathlib import Path

import pytest

from mvad_names.code import PACKAGE, closure
from mvad_names.params.section import read_document

CHECKOUT = Path(__file__).parents[2]
STAGES = read_document(CHECKOUT / "dvc.yaml")["stages"]
EDITED = ["clips", "captions", "cast", "face_decisions", "mention_decisions", "cast_decisions"]
PIXELS = {PACKAGE / "video" / "reader.py", PACKAGE / "faces" / "embed.py"}


@pytest.fixture(scope="module")
def stale():
    """The stages that DVC runs again, which `dvc.yaml` lists in order."""
    changed, found = [Path(f"data/ingest/{name}.parquet") for name in EDITED], []
    for name, stage in STAGES.items():
        if any(a.is_relative_to(b) or b.is_relative_to(a) for a in map(Path, stage.get("deps", [])) for b in changed):
            found.append(name)
            changed += [Path(out if isinstance(out, str) else next(iter(out))) for out in stage["outs"]]
    return found


def test_only_the_stages_that_see_no_pixels_go_stale(stale):
    assert stale == ["mentions", "split", "annotate", "train", "evaluate", "name", "release"]


@pytest.mark.parametrize("stage", ["annotate", "train", "evaluate", "name"])
def test_the_naming_stages_cannot_reach_the_decoder_or_the_image_model(stage):
    assert closure(CHECKOUT / "stages" / "embed.py") | closure(CHECKOUT / "stages" / "actions.py") >= PIXELS
    assert not closure(CHECKOUT / "stages" / f"{stage}.py") & PIXELS
