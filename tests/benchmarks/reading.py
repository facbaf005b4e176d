"""Time and memory of read_table beside pandas, at sizes a factor of ten apart.

Run it as `python tests/benchmarks/reading.py [csv] [xlsx]`. Memory is measured on Linux only.
"""

import subprocess
import sys
import tempfile
from itertools import islice, product
from pathlib import Path

import dtlab

SIZES = (10_000, 100_000, 1_000_000)
MEASURE = """
import gc, pathlib, sys, time, timeit
import dtlab.data.reading, openpyxl, pandas
def peak():
    status = pathlib.Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else 0
path, memory = sys.argv[1], peak()
times = timeit.repeat(lambda: {call}, "gc.enable()", time.process_time, {repeats}, 1, vars())
print(times[0], min(times), peak() - memory)
"""


def measure(call, path):
    """The first reading in a new process, the best of several, and the memory."""
    code = MEASURE.format(call=call, repeats=7 if path.suffix == ".csv" else 1)
    return [
        float(word) for word in subprocess.check_output([sys.executable, "-c", code, path]).split()
    ]


def tables(n):
    table = dtlab.load("penguins").sample(n, replace=True, random_state=0)
    yield "none", table
    fractions = [i / n for i in range(n)]
    yield "one", table.assign(body_mass_g=table["body_mass_g"] + fractions)
    yield "four", table.assign(**table.select_dtypes("number").add(fractions, axis=0))


def main(kinds):
    with tempfile.TemporaryDirectory() as folder:
        for kind, n in product(kinds, SIZES):
            for name, table in tables(n) if kind == "csv" else islice(tables(n), 1, 2):
                path, pandas = Path(folder, f"table.{kind}"), kind.replace("xlsx", "excel")
                getattr(table, f"to_{pandas}")(path, index=False)
                first, ours, memory = measure("dtlab.read_table(path, quiet=True)", path)
                _, theirs, _ = measure(f"pandas.read_{pandas}(path)", path)
                print(
                    f"{kind} {n:>9,} rows; columns with no repeats: {name:4} "
                    f"{ours:6.2f} s ({first:.2f} s the first time) "
                    f"{memory:5.0f} MB {ours / theirs:5.1f} × pandas"
                )


if __name__ == "__main__":
    main(sys.argv[1:] or ["csv", "xlsx"])
