"""What users trained with 0.2.0. `umpm-0.2.0.safetensors` and the numbers beside it were written by that version."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch

from mvad_names.entities.captioner.umpm import UMPM, Context
from mvad_names.entities.events import Event
from mvad_names.files import digest, sha256, write_json
from mvad_names.project.entities import FEATURES, write_events
from mvad_names.project.layout import Project
from mvad_names.project.template import TEMPLATE
from mvad_names.project.trained import carry_over, checkpoint_folder
from mvad_names.tables.entities import DATASET, EVENT_VIDEOS, FEATURE_FILES

STAGE = "entities/concepts"
SETTINGS = "(ConceptSizes(steps=300, batch_size=32, learning_rate=0.003, units=64, top=6), 0)"


def test_a_captioner_of_0_2_0_opens_and_computes_what_it_did():
    model = UMPM.load(Path(__file__).with_name("umpm-0.2.0.safetensors"))
    context = Context(torch.ones(1, 1, 3), torch.tensor([[False]]), torch.tensor([[6]]))
    fused = model(context, torch.tensor([[1, 5]]), causal=True)[0, -1]
    assert fused.tolist() == pytest.approx([-1.194185, -0.191977, -0.194695, 1.580857], abs=1e-5)
    assert model.generate(context) == [["runs"] * 4]


@pytest.mark.parametrize(("word", "kept"), [("dog", True), ("cat", False)])
def test_a_model_of_0_2_0_is_not_trained_again_unless_its_sentences_change(shipped, tmp_path, word, kept):
    def ingest(word, features):
        write_events(DATASET, data, [Event("entities", "v", "0", "training", tokens=("a", word))])
        (data / FEATURES).write_bytes(features)

    project, data = Project(tmp_path), tmp_path / "data"
    for name in ("pipelines", "stages"):
        shutil.copytree(TEMPLATE / name, tmp_path / name)
    (data / FEATURES).parent.mkdir(parents=True)
    ingest("dog", b"by an older torch")
    for table in (EVENT_VIDEOS, FEATURE_FILES):
        table.write(data, pd.DataFrame())
    write_json(data / f"entities/ingest/code/{STAGE}.json", {"code": "old"})
    name = digest(["old", SETTINGS, [sha256(data / FEATURES), sha256(DATASET.events.path(data))]])
    write_json(data / "trained" / STAGE / name / "model", "trained for days")

    assert carry_over(project) == [STAGE]
    ingest(word, b"by a newer torch")
    assert (checkpoint_folder(project, STAGE, shipped) / "model").exists() == kept
    assert len(list(data.glob("trained/**/model"))) == 1
