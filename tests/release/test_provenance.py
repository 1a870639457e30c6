import pandas as pd

from mvad_names.files import write_json
from mvad_names.params.model import Params
from mvad_names.params.section import read_document
from mvad_names.project.release import READING_STAGES, provenance
from mvad_names.tables.source import skipped


def test_hashes_and_counts_are_recorded_and_no_local_path_is(tmp_path, request):
    document = read_document(request.config.rootpath / "params.yaml") | {"source": "/home/ana/films"}
    document["embed"]["weights"] = "/home/ana/face.pt"
    document["actions"]["encoder"] = "../ana/c3d.pt"
    document["train"]["verbs"] = "~ana/glove.zip"
    for name in ("models/detector", "models/face", "models/person", "train/verbs"):
        write_json(tmp_path / f"{name}.json", {"kind": "some", "sha256": f"hash of {name}"})
    write_json(tmp_path / "models/notes.json", ["A stand-in ran."])
    write_json(tmp_path / "ingest/code/track.json", {"code": "c0de", "retry": "differs on each run"})
    fault = {"movie": "M", "file": "M/ana.avi", "cause": "cannot open /home/ana/films/M/ana.avi", "retry": False}
    for stage in READING_STAGES:
        skipped(stage).write(tmp_path, pd.DataFrame([fault] * (stage in ("frames", "track"))))

    about = provenance(tmp_path, Params.of(document))
    assert "ana" not in about.model_dump_json()
    assert (about.skipped.files, about.skipped.faults, about.code.stages) == (1, 2, {"track": "c0de"})
    assert [about.weights[role]["sha256"] for role in ("face", "verbs")] == [
        "hash of models/face",
        "hash of train/verbs",
    ]
    assert list(about.weights) == ["detector", "face", "person", "verbs"]
    assert about.parameters["split"] == document["split"]
    assert about.parameters.keys() == document.keys() - {"source"}
