"""Run the class's functions side by side, remembering each one as it finishes."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import psutil

from ...exercises.question import Question
from ...reporter import counting
from ...wording import say
from ..journal import Journal, digest
from .kernel import Run, RunLimits, run_function
from .program import Program

MARKERS_FAULT = ("no kernel", "missing package")  # worth trying again next time


def usual_jobs(limits: RunLimits) -> int:
    fitting = psutil.virtual_memory().available // (limits.megabytes * 2**20)
    return max(1, min(os.cpu_count() or 1, fitting, 8))


def run_all(
    programs: Iterable[Program],
    question: Question,
    journal: Journal,
    limits: RunLimits,
    jobs: int,
    fresh: bool,
) -> dict[Program, Run]:
    """Identical programs are run once."""
    function, example = question.form["name"], question.form["example"]
    hidden = [arguments for arguments, _ in question.hidden]
    task = [function, example, hidden, float(limits.seconds), limits.megabytes]
    keys = {program: digest(program.statements, task) for program in programs}
    runs = {p: journal.runs[key] for p, key in keys.items() if key in journal.runs and not fresh}
    cancelled = Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            waiting = {
                pool.submit(
                    run_function, p.statements, function, example, hidden, limits, cancelled
                ): p
                for p in keys
                if p not in runs
            }
            for future in counting(as_completed(waiting), len(waiting), say("Running code")):
                program = waiting[future]
                run = runs[program] = future.result()
                if run.get("stopped") not in MARKERS_FAULT:
                    journal.remember(keys[program], run)
        finally:  # after Ctrl+C, start no more kernels and stop those that are running
            cancelled.set()
            pool.shutdown(cancel_futures=True)
    return runs
