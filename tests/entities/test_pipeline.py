"""The pipeline as users run it, with next to no training: what it learns is for benchmarks/entities.py to show."""

import json
import shutil
import sys
import zipfile
from itertools import cycle, islice

import pandas as pd
import pytest

from mvad_names.errors import UserError
from mvad_names.params.edit import set_param
from mvad_names.params.entities import EntitiesParams
from mvad_names.tables.captions import CAPTIONS, SOMEONE_CAPTIONS

PIPELINE = "pipelines/entities/dvc.yaml"


def test_a_checkpoint_does_not_go_with_the_small_grounder(shipped):
    document = shipped.model_dump()
    document["demo"]["grounder"]["checkpoint"] = "mdetr.pth"
    with pytest.raises(UserError, match="set `size: paper`"):
        EntitiesParams.of(document)


def test_a_project_that_never_ran_the_further_pipelines_can_be_checked_out_and_compared(new_project):
    project = new_project()
    (project.root / "dvc.yaml").unlink()  # the main pipeline has not run either
    assert "WARNING" not in project.run("dvc", "checkout").stdout
    assert "failed to load" not in project.run("dvc", "metrics", "show").stdout


@pytest.mark.slow
def test_the_pipeline_scores_submits_and_describes(project):
    splits = json.loads((project.data / "demo/entities/split_ids.json").read_text())
    few = {"training": splits["training"][:2], "validation": splits["validation"][:1]}
    few["testing"] = splits["testing"][:1]  # else all ten frames of the validation set would go through DETR
    (project.root / "splits.json").write_text(json.dumps(few))
    changes = {"dataset.annotations": ["data/demo/entities/annotations.json"], "dataset.splits": "splits.json"}
    changes |= {"demo.concepts.steps": 5, "demo.pretrain.steps": 2, "demo.finetune.steps": 20}
    changes |= {"demo.grounder.image_size": 64, "demo.grounder.seeds": 2, "demo.grounder.epochs": 1}
    changes |= {"describe.model": "umpm", "describe.min_score": 0, "demo.umpm.segments": 1}
    for key, value in changes.items():
        set_param(project.root / "pipelines/entities/params.yaml", key, value)
    printed = project.run("dvc", "repro", PIPELINE).stdout
    out = project.data / "entities"

    table_1, table_2 = (pd.read_csv(out / f"evaluate/table_{number}.csv", index_col=0) for number in (1, 2))
    assert {"MDETR", "FMDETR", "Multi-FMDETR", "Multi-FMDETR-unify"} <= set(table_1.index)
    assert {"MDETR", "FMDETR", "FMDETR+Spacy", "Multi-FMDETR+Spacy"} <= set(table_2.index)
    with zipfile.ZipFile(out / "evaluate/submission.zip") as archive:
        submitted = json.loads(archive.read("submission_gt.json"))["results"][few["testing"][0]]["0"]
    annotations = json.loads((project.data / "demo/entities/annotations.json").read_text())["annotations"]
    assert submitted["clss"] == [name for (name,) in annotations[few["testing"][0]]["segments"]["0"]["process_clss"]]
    assert all(0 <= box[0] < box[2] <= 720 for boxes in submitted["bbox_for_all_frames"] for box in boxes)

    descriptions = pd.read_parquet(out / "describe/descriptions.parquet").set_index("clip")
    assert "SOMEONE" in descriptions.loc["Summer_Fair_011", "someone"]
    assert descriptions.loc["Summer_Fair_011", "text"] in (
        out / "describe/srt/Summer_Fair/Summer_Fair_011.srt"
    ).read_text("utf-8")
    people = pd.read_parquet(out / "describe/people.parquet").set_index("clip")
    assert people.loc[["Summer_Fair_011"], "trajectory"].str.startswith("Summer_Fair/Summer_Fair_011/").any()
    training = {text.lower() for text in SOMEONE_CAPTIONS.read(project.data)["someone"]}
    assert f"; {descriptions['someone'].str.lower().isin(training).sum()} descriptions only repeat a caption" in printed
    boxed = pd.read_parquet(out / "describe/objects.parquet").groupby(["clip", "word"]).ngroups
    assert f"Named {people['written'].sum()} of {len(people)} people, and boxed {boxed} objects" in printed
    project.run("mvad-names", "preview", "Summer_Fair_011")

    set_param(project.root / "pipelines/entities/params.yaml", "demo.finetune.steps", 21)
    stale = json.loads(project.run("dvc", "status", "--json").stdout)
    own = {stage.removeprefix(f"{PIPELINE}:") for stage in stale if stage.startswith(PIPELINE)}
    assert own == {"ingest", "finetune", "narrate"}
    assert "splits.json" not in (project.root / "pipelines/entities/dvc.lock").read_text()

    # Going back to a setting brings its model back, with no training, even once the cache is gone.
    set_param(project.root / "pipelines/entities/params.yaml", "demo.finetune.steps", 20)
    shutil.rmtree(project.root / ".cache")
    model = (out / "finetune/umpm.safetensors").read_bytes()
    assert "20 of 20 steps are done already" in project.run(sys.executable, "stages/entities/finetune.py").stdout
    assert (out / "finetune/umpm.safetensors").read_bytes() == model


@pytest.mark.slow
def test_with_no_dataset_a_pretrained_model_describes_clips_and_umpm_needs_distinct_captions(project):
    params = project.root / "pipelines/entities/params.yaml"
    set_param(params, "dataset.annotations", [])
    set_param(params, "describe.model", model := "HuggingFaceTB/SmolVLM2-256M-Video-Instruct")
    set_param(params, "describe.min_chance", 0.1)
    printed = project.run("dvc", "repro", PIPELINE).stdout
    assert printed.count("No dataset is set") == 1
    for complaint in ("no captioner", "no training box", "No validation event", "is empty"):
        assert complaint not in printed
    out = project.data / "entities/describe"
    clip = pd.read_parquet(out / "descriptions.parquet").set_index("clip").loc["Summer_Fair_011"]
    assert clip["model"] == model
    assert f"[generated] {clip['text']}" in (out / "srt/Summer_Fair/Summer_Fair_011.srt").read_text("utf-8")
    people = pd.read_parquet(out / "people.parquet").query("clip == 'Summer_Fair_011'")
    labels = pd.read_parquet(project.data / "annotate/labels.parquet").set_index("trajectory")["label"]
    assert len(people) == clip["someone"].count("SOMEONE") > 0
    assert people["character"].fillna("unknown").tolist() == labels[people["trajectory"]].tolist()

    # Put among the given captions, the generated subtitles still change none.
    captions = CAPTIONS.read(project.data)
    shutil.copytree(out / "srt", project.data / "given", dirs_exist_ok=True)
    project.run(sys.executable, "stages/ingest.py")
    assert CAPTIONS.read(project.data).equals(captions)

    set_param(params, "describe.model", "umpm")
    captions = SOMEONE_CAPTIONS.read(project.data)
    texts = islice(cycle(["SOMEONE talks.", "SOMEONE Talks", "SOMEONE waves."]), len(captions))
    SOMEONE_CAPTIONS.write(project.data, captions.assign(someone=list(texts)))
    assert "hold 2 distinct ones" in project.run(sys.executable, "stages/entities/movies.py").stdout
    assert "No clip is described" in project.run(sys.executable, "stages/entities/describe.py").stdout
