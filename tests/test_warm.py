"""Stages that start from the warm server behave as `python SCRIPT` does. A plain script stands for DVC here."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the server")

DVC = """
import json, os, subprocess, sys
for number, script in enumerate(json.loads(sys.argv[1])):
    open("stage.py", "w").write(script)
    command = f"{sys.executable} -m mvad_names.warm stage.py; exit $?"
    env = os.environ | {"DVC_STAGE": str(number)}
    done = subprocess.run(command, shell=True, env=env, capture_output=True, text=True)
    print(json.dumps([done.returncode, done.stdout.split(), done.stderr]), flush=True)
"""
WHO = "import os, sys; print(os.environ['DVC_STAGE'], 'pandas' in sys.modules, os.getppid())"


@pytest.fixture
def start(tmp_path):
    def run(*scripts):
        command = [sys.executable, "-c", DVC, json.dumps(scripts)]
        return subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, start_new_session=True)

    return run


def ends(pid):
    for _ in range(1200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_stages_share_a_server_that_hands_back_how_each_ended_and_ends_with_dvc(start):
    endings = ["raise SystemExit('error: no')", "raise SystemExit(130)", "1 / 0", "import os; os.kill(os.getpid(), 9)"]
    first, *failed, last = map(json.loads, start(WHO, *endings, WHO).communicate()[0].splitlines())
    server = first[1][2]
    assert (first, last) == ([0, ["0", "True", server], ""], [0, ["5", "True", server], ""])
    assert [status for status, _, _ in failed] == [1, 130, 1, 1]
    said = [words for _, _, words in failed]
    assert said[:2] == ["error: no\n", ""]
    assert "ZeroDivisionError" in said[2]
    assert "was killed" in said[3]
    assert ends(int(server))


def test_a_stage_ends_when_its_command_is_killed(start, tmp_path):
    with start(
        "import os, time; open('pid', 'w').write(str(os.getpid())); os.rename('pid', 'at'); time.sleep(99)"
    ) as dvc:
        while not (tmp_path / "at").exists():
            time.sleep(0.05)
        stage = psutil.Process(int((tmp_path / "at").read_text()))
        os.kill(stage.parent().ppid(), signal.SIGKILL)  # the first command is the server's parent
        assert ends(stage.pid)
        dvc.communicate()


def test_outside_dvc_the_script_simply_runs(tmp_path, monkeypatch):
    monkeypatch.delenv("DVC_STAGE", raising=False)
    (script := tmp_path / "stage.py").write_text("import sys; print(__name__, 'pandas' in sys.modules)")
    said = subprocess.check_output([sys.executable, "-m", "mvad_names.warm", script], text=True)
    assert said.split() == ["__main__", "False"]
