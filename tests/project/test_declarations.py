"""`dvc.yaml` against the code: a stage that reads what it does not declare would give stale results."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mvad_names.code import closure
from mvad_names.params.model import Params
from mvad_names.params.section import read_document

CHECKOUT = Path(__file__).parents[2]
STAGES = read_document(CHECKOUT / "dvc.yaml")["stages"]
SOURCE = "data/demo", "data/review", "data/given"  # `ingest` watches these
NOT_ON_THE_DEMO = {  # read only for long AVI files and the like, and for a user's own boxes
    "track": {"data/frames/packets.parquet", "data/ingest/given_boxes.parquet"},
    "actions": {"data/frames/index.parquet", "data/frames/packets.parquet"},
}
SECTIONS = {field.annotation.__name__: key for key, field in Params.model_fields.items()}


def script(stage):
    return CHECKOUT / "stages" / f"{stage}.py"


def test_the_stages_are_those_of_the_manual_in_order():
    expected = "ingest models frames track embed cluster mentions split annotate actions train evaluate name release"
    assert " ".join(STAGES) == expected


@pytest.mark.parametrize("stage", [stage for stage in STAGES if stage not in ("ingest", "release")])
def test_a_stage_declares_its_code_and_the_parameters_that_it_reads(stage):
    assert {f"stages/{stage}.py", f"data/ingest/code/{stage}.json"} <= set(STAGES[stage]["deps"])
    read = {SECTIONS[name] for name in re.findall(r"\.params\((\w+)\)", script(stage).read_text())}
    assert read == {key.split(".")[0] for key in STAGES[stage].get("params", [])}


def test_only_the_release_is_pushed():
    outs = [out for stage in STAGES.values() for out in stage["outs"]]
    options = {out: {} for out in outs if isinstance(out, str)} | {
        k: v for o in outs if isinstance(o, dict) for k, v in o.items()
    }
    assert [path for path, flags in options.items() if flags.get("push", True) and flags.get("cache", True)] == [
        "data/release"
    ]


@pytest.mark.parametrize("stage", ["ingest", "track", "mentions", "train", "release"])
def test_a_fingerprint_covers_every_module_that_python_loads(stage):
    program = (
        f"import runpy, sys; runpy.run_path({str(script(stage))!r});"
        "print(*(m.__file__ for name, m in sys.modules.items() if name.startswith('mvad_names')), sep='\\n')"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    modules = {Path(line) for line in loaded.splitlines() if not line.endswith("__init__.py")}
    assert modules
    assert modules <= closure(script(stage))


def test_editing_a_module_changes_only_the_stages_that_import_it(tmp_path):
    shutil.copytree(CHECKOUT / "src/mvad_names", tmp_path / "mvad_names")

    def fingerprints():
        program = "import sys; from mvad_names.code import *; print(*(fingerprint(Path(p)) for p in sys.argv[1:]))"
        command = [sys.executable, "-c", program, *map(script, STAGES)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()

    before = fingerprints()
    with (tmp_path / "mvad_names/faces/embed.py").open("a") as module:
        module.write("EDITED = True\n")
    assert [stage for stage, old, new in zip(STAGES, before, fingerprints(), strict=True) if old != new] == ["embed"]


def paths(entries):
    return {path for entry in entries for path in ([entry] if isinstance(entry, str) else entry)}


def below(file, folders):
    return any(Path(file).is_relative_to(folder) for folder in folders)


@pytest.mark.slow
def test_each_stage_reads_and_writes_just_what_it_declares(project):
    """By the files' access times, which also tell of workers and of Arrow's own readers."""

    def files():
        found = (path for folder in ("data", "metrics") for path in (project.root / folder).rglob("*"))
        return {path.relative_to(project.root).as_posix(): path.stat() for path in found if path.is_file()}

    os.utime(probe := project.root / "params.yaml", (0, 1))
    if probe.read_bytes() and not probe.stat().st_atime:
        pytest.skip("this file system keeps no access times")
    shutil.rmtree(project.root / ".cache/jobs")
    faults = []
    for name, stage in STAGES.items():
        for file in files():
            os.utime(project.root / file, (0, 1))
        for command in [stage["cmd"]] if isinstance(stage["cmd"], str) else stage["cmd"]:
            project.run(*command.split())
        after = {file: status for file, status in files().items() if not below(file, SOURCE)}
        written = {file for file, status in after.items() if status.st_mtime != 1}
        read = {file for file, status in after.items() if status.st_atime} - written
        deps = {path for path in stage.get("deps", []) if not path.startswith("stages/")}
        outs = paths(stage["outs"] + stage.get("metrics", []) + stage.get("plots", []))
        faults += [f"{name} reads {file}" for file in read if not below(file, deps | outs)]
        faults += [f"{name} writes {file}" for file in written if not below(file, outs)]
        faults += [f"{name} leaves {out}" for out in outs if not any(below(file, [out]) for file in written)]
        tables = {dep for dep in deps if not dep.endswith(".json") and not below(dep, ["data/ingest/code"])}
        tables -= NOT_ON_THE_DEMO.get(name, set())
        faults += [f"{name} ignores {dep}" for dep in tables if not any(below(file, [dep]) for file in read)]
    assert not faults, "\n".join(sorted(faults))
