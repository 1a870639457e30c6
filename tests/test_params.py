from pathlib import Path

import pytest

from mvad_names.errors import UserError
from mvad_names.params.model import Params
from mvad_names.params.section import read_document

SHIPPED = (Path(__file__).parents[1] / "params.yaml").read_text(encoding="utf-8")


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "params.yaml").write_bytes(text.encode(encoding))
    return Params.of(read_document(tmp_path / "params.yaml"))


def test_a_file_saved_on_windows_reads_the_same_or_is_refused_as_dvc_would(tmp_path):
    with pytest.raises(UserError, match="Save it as UTF-8"):
        load(tmp_path, SHIPPED, "utf-16")
    assert load(tmp_path, SHIPPED.replace("\n", "\r\n"), "utf-8-sig") == load(tmp_path, SHIPPED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "  distance: auto",
            "  distanse: auto",
            r"`cluster.distanse` is no parameter \(did you mean `cluster.distance`",
        ),
        ("\ncluster:", "\nclusters:", r"`clusters` is no parameter \(did you mean `cluster`"),
        ("  distance: auto", "  distance: 0,4", "`cluster.distance` is '0,4'"),
        ("  distance: auto", "  distance: -1", "`cluster.distance` is -1: input should be greater than 0"),
        ("  distance: auto", "  distance: true", "`cluster.distance` is True"),
        ("  distance: auto", "  distance: .nan", "`cluster.distance` is nan"),
        ("  distance: auto", "\tdistance: auto", "not valid YAML.*line"),
        ("  distance: auto", "  distance: auto\n  distance: 0.3", "duplicate key"),
        ("  distance: auto", "", "`cluster.distance` missing"),
        ("  weights: vggface2", "", "`embed.weights` missing"),
    ],
)
def test_a_mistake_is_named_in_one_line(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message) as error:
        load(tmp_path, SHIPPED.replace(old, new))
    assert "\n" not in str(error.value)
