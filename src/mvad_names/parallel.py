"""The one parallel map: jobs whose results are cached, and whose failures cost one file each."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mvad_names.cache import Cache, Result
from mvad_names.code import fingerprint
from mvad_names.errors import ProgramFault, UserError
from mvad_names.files import digest
from mvad_names.progress import progress
from mvad_names.workers import Failure, Task, execute

JOBS_TO_SEE = 3
"""Before the program is held to be broken. Its fault on one odd file must not cost a night's run."""


@dataclass(frozen=True)
class Job:
    """One call of a function. `movie` and `file` serve only to report a failure.

    `key` holds all that the result depends on, code aside, in values that JSON can hold. `seconds` is the footage
    that the job covers, which sets its share of the progress bar and its time limit.
    """

    movie: str
    file: str
    key: object
    args: tuple[Any, ...]
    seconds: float = 0.0


class ParallelMap:
    def __init__(self, cache: Cache, label: str) -> None:
        self._cache, self._label = cache, label
        self.failures: dict[tuple[str, str], Failure] = {}
        """By movie and file."""

    def __call__(
        self, function: Callable[..., Result], jobs: Iterable[Job], gpu: bool = False
    ) -> Iterator[tuple[Job, Result]]:
        """Run the jobs that are not cached, now. Then yield each job of each sound file, in order, with its result.

        Results are read back from the cache one at a time: memory stays flat, and a resumed run gives the same bytes.
        `gpu` says that the jobs call a `models.gpus.network`.
        """
        code = [fingerprint(Path(inspect.getfile(function))), function.__qualname__]
        keyed = [(digest([code, job.key]), job) for job in jobs]
        failed = self._compute(function, {key: job for key, job in keyed if key not in self._cache}, gpu)
        _stop_if_at_fault(failed.values(), len(keyed))
        lost: dict[tuple[str, str], Failure] = {}
        for key, job in keyed:
            if key in failed:
                lost.setdefault((job.movie, job.file), failed[key])
        self.failures |= lost
        return ((job, self._load(function, key, job, gpu)) for key, job in keyed if (job.movie, job.file) not in lost)

    def _load(self, function: Callable[..., Result], key: str, job: Job, gpu: bool) -> Result:
        if (result := self._cache.get(key)) is None:
            self._compute(function, {key: job}, gpu)
            if (result := self._cache.get(key)) is None:
                raise UserError(f"The cached result for {job.file} is damaged and could not be remade. Run again.")
        return result

    def _compute(self, function: Callable[..., Result], jobs: dict[str, Job], gpu: bool) -> dict[str, Failure]:
        if not jobs:
            return {}
        # The longest first, so that no worker is left alone with one at the end.
        tasks = sorted((Task(key, job.args, job.seconds) for key, job in jobs.items()), key=lambda task: -task.seconds)
        failed = {}
        with progress(self._label, total=sum(1 + round(task.seconds) for task in tasks)) as bar:
            for done, (task, outcome) in enumerate(execute(function, tasks, gpu), 1):
                if isinstance(outcome, Failure):
                    failed[task.key] = outcome
                else:
                    self._cache.put(task.key, outcome)
                bar.update(1 + round(task.seconds))
                if done >= JOBS_TO_SEE:
                    _stop_if_at_fault(failed.values(), done)
        return failed


def _stop_if_at_fault(failures: Iterable[Failure], jobs: int) -> None:
    traces = [failure.trace for failure in failures if failure.trace]
    if 2 * len(traces) > jobs:
        raise ProgramFault(f"{len(traces)} of {jobs} jobs failed by a fault in mvad-names. The first:\n{traces[0]}")
