"""Read notebooks, running side by side those that need it, and remembering each run."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import psutil

from ...exercises.forms import Form
from ...reporter import counting
from ...wording import say
from ..journal import Journal, digest
from .answers import Run, Work, read_work
from .process import NO_PYTHON, RunLimits, Task, run_steps
from .program import Step, steps_of
from .statements import Typed

MARKERS_FAULT = (NO_PYTHON, "missing package")  # worth trying again next time


def usual_jobs(limits: RunLimits) -> int:
    fitting = psutil.virtual_memory().available // (limits.megabytes * 2**20)
    return max(1, min(os.cpu_count() or 1, fitting, 8))


def read_all(
    notebooks: Sequence[Typed], form: Form, task: Task | None, journal: Journal, jobs: int
) -> list[Work]:
    """With no `task`, nothing is run. Notebooks with the same code to run are run once."""
    programs = [steps_of(typed) for typed in notebooks]
    needed = [[step for step in steps if step.needed] for steps in programs]
    keys = [_key(steps, task) if task and steps else "" for steps in needed]
    new = {k: steps for k, steps in zip(keys, needed, strict=True) if k and k not in journal.runs}
    runs = journal.runs | (_run_all(new, task, journal, jobs) if task else {})
    return [
        read_work(typed, steps, form, runs.get(key))
        for typed, steps, key in zip(notebooks, programs, keys, strict=True)
    ]


def _key(steps: list[Step], task: Task) -> str:
    limits = [float(task.limits.seconds), task.limits.megabytes]
    sources = [step.broken + step.source for step in steps]
    example = task.function["example"] if task.called else None
    return digest(sources, [task.function["name"], example, task.hidden, *limits])


def _run_all(
    programs: dict[str, list[Step]], task: Task, journal: Journal, jobs: int
) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    cancelled = Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            waiting = {
                pool.submit(run_steps, steps, task, cancelled): key
                for key, steps in programs.items()
            }
            for future in counting(as_completed(waiting), len(waiting), say("Running code")):
                run = runs[waiting[future]] = future.result()
                troubles = [run.get("stopped"), *(step.get("failed") for step in run["steps"])]
                if not any(trouble in MARKERS_FAULT for trouble in troubles):
                    journal.remember(waiting[future], run)
        finally:  # after Ctrl+C, start no more and stop those that are running
            cancelled.set()
            pool.shutdown(cancel_futures=True)
    return runs
