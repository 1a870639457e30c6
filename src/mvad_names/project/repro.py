"""`dvc repro`, with one progress display for all its stages."""

import math
import os
import queue
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

import psutil
from tqdm import tqdm

from mvad_names.errors import UserError
from mvad_names.params.section import read_document
from mvad_names.progress import LOG_SECONDS, LOG_SECONDS_VARIABLE
from mvad_names.project.layout import Project
from mvad_names.source.estimate import START_UP_SECONDS, estimate, spoken
from mvad_names.tables.source import VIDEOS
from mvad_names.workers import worker_count

SHARES = {"frames": 0.03, "track": 0.22, "embed": 0.53, "annotate": 0.11, "actions": 0.11}
"""Of the time that grows with the footage, roughly."""
TRUST = 0.1  # the estimate counts as much as the pace seen over this share of the run
TICK_SECONDS, GRACE_SECONDS = 1, 3

BAR = "{desc:<9} {percentage:3.0f}%|{bar:30}| {elapsed} gone{postfix}"
STAGE = re.compile(r"(Running stage|Stage) '(.+?)'")
PERCENT = re.compile(r"(\d+)%\|")
ERROR = re.compile(r"(?:error|ERROR): (.*)")  # a stage's, and DVC's


class Forecast:
    """How far a run has come, in the seconds that its stages are expected to take."""

    def __init__(self, stages: list[str]) -> None:
        self._expected = dict.fromkeys(stages, START_UP_SECONDS / len(stages))
        self._shares: dict[str, float] = {}
        self.stage = stages[0]

    def add_footage(self, seconds: float) -> None:
        self._expected = {stage: fixed + seconds * SHARES.get(stage, 0) for stage, fixed in self._expected.items()}

    def start(self, stage: str) -> None:
        self._shares = dict.fromkeys(self._shares, 1.0) | {stage: 0.0}
        self.stage = stage

    def skip(self, stage: str) -> None:
        self._expected.pop(stage, None)

    def advance(self, share: float) -> None:
        """A stage may count up several times, and the display must not go back."""
        self._shares[self.stage] = max(self._shares.get(self.stage, 0), share)

    def outlook(self, elapsed: float) -> tuple[float, float]:
        """The share that is done, and the seconds left at the pace so far."""
        total = sum(self._expected.values())
        done = sum(seconds * self._shares.get(stage, 0) for stage, seconds in self._expected.items())
        return done / total, (total - done) * (elapsed + TRUST * total) / (done + TRUST * total)


class Display:
    """A bar on a terminal. In a log, a line for each stage and for each half minute of it."""

    def __init__(self, project: Project, bar: tqdm) -> None:
        self._project, self._bar = project, bar
        self.forecast = Forecast(list(read_document(project.root / "dvc.yaml")["stages"]))
        self._first_run, self._scanned = not (project.data / "release").exists(), False
        self._began = self._logged = time.monotonic()

    def reach(self, stage: str, runs: bool) -> None:
        if stage != "ingest" and not self._scanned:
            self._scanned = True
            self.forecast.add_footage(_estimate(self._project, self._first_run))
        if runs:
            self.forecast.start(stage)
            self._logged = -math.inf
        else:
            self.forecast.skip(stage)

    def refresh(self) -> float:
        """Returns the share that is done."""
        done, left = self.forecast.outlook((now := time.monotonic()) - self._began)
        outlook = f"about {spoken(left)} left" if self._scanned else "checking the source"
        if not self._bar.disable:
            self._bar.n, self._bar.desc = done, self.forecast.stage
            self._bar.set_postfix_str(outlook)
        elif now - self._logged > LOG_SECONDS:
            print(f"{self.forecast.stage:<9} {done:4.0%}, {outlook}", file=sys.stderr)
            self._logged = now
        return done


def repro(project: Project, watch: Callable[[str, float], None] | None = None) -> None:
    """The stages' notes are shown, and DVC's own lines are not. A failure is raised with its cause.

    `watch` is told the stage, and the share of the run that is done.
    """
    with tqdm(total=1, bar_format=BAR, leave=False, disable=None) as bar:
        display, errors, dvc = Display(project, bar), [], _start(project)
        try:
            for from_dvc, line in _lines(dvc):
                if from_dvc and (found := STAGE.match(line)):
                    display.reach(found[2], runs=found[1] == "Running stage")
                elif found := PERCENT.search(line):
                    display.forecast.advance(int(found[1]) / 100 if " gone, " in line else 0)  # else it is a download's
                elif found := ERROR.match(line):
                    errors.append(found[1])
                elif line and not from_dvc:
                    tqdm.write(line, sys.stderr)
                done = display.refresh()
                if watch:
                    watch(display.forecast.stage, done)
            dvc.wait()
        except BaseException:
            _stop(dvc)
            raise
    if dvc.returncode:
        raise UserError(errors[0] if errors else f"The run was stopped in {display.forecast.stage}. Run it again.")


def _start(project: Project) -> subprocess.Popen[str]:
    # dvc.yaml says `python`, which must be this one though its environment is not activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.path.dirname(sys.executable), *os.get_exec_path()])
    return subprocess.Popen(
        [sys.executable, "-m", "dvc", "repro"],
        cwd=project.root,
        env=os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8", LOG_SECONDS_VARIABLE: str(TICK_SECONDS)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )


def _lines(dvc: subprocess.Popen[str]) -> Iterator[tuple[bool, str]]:
    """Each line, and whether it came on stdout, as DVC's own do. An empty one marks each tick of silence."""
    lines: queue.Queue[tuple[bool, str]] = queue.Queue()

    def read(stream: IO[str]) -> None:
        with stream:
            for line in stream:
                lines.put((stream is dvc.stdout, line.rstrip()))

    readers = [threading.Thread(target=read, args=[stream], daemon=True) for stream in (dvc.stdout, dvc.stderr)]
    for reader in readers:
        reader.start()
    while any(reader.is_alive() for reader in readers) or not lines.empty():
        try:
            yield lines.get(timeout=TICK_SECONDS / 5)
        except queue.Empty:
            yield True, ""


def _estimate(project: Project, aloud: bool) -> float:
    """The seconds that the footage takes. It is known once `ingest` has checked the source."""
    videos, workers = VIDEOS.read(project.data), worker_count()
    cost, free = estimate(videos), shutil.disk_usage(project.root).free
    if aloud:
        footage = f"{len(videos):,} video{'s' * (len(videos) != 1)}, {spoken(videos['duration'].sum())} long"
        needs = f"{spoken(cost.seconds(workers))} and {max(cost.bytes, 1e8) / 1e9:.1f} GB ({free / 1e9:.0f} GB free)"
        tqdm.write(f"Found {footage}. A first run takes about {needs}.", sys.stderr)
    return cost.seconds(workers) - START_UP_SECONDS


def _stop(dvc: subprocess.Popen[str]) -> None:
    """A terminal's Ctrl-C reaches DVC and the stage too, but a notebook's interrupt does not.

    The stage is ended first, so that DVC can give its locks back.
    """
    with suppress(subprocess.TimeoutExpired):
        try:
            dvc.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            for process in psutil.Process(dvc.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
            dvc.wait(GRACE_SECONDS)
    dvc.terminate()
    dvc.wait()
