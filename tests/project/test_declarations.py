"""`dvc.yaml` against the code: a stage that reads what it does not declare would give stale results."""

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
