"""Time and memory of read_table beside pandas, at sizes a factor of ten apart.

Run it as `python tests/benchmarks/reading.py`. Memory is measured on Linux only.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import dtlab

SIZES = {"csv": (10_000, 100_000, 1_000_000), "xlsx": (10_000, 100_000, 1_000_000)}
MEASURE = """
import pathlib, sys, time
import dtlab, openpyxl, pandas
def peak():
    status = pathlib.Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else 0
path = sys.argv[1]
memory, start = peak(), time.process_time()
{call}
print(time.process_time() - start, peak() - memory)
"""


def measure(call, path):
    words = subprocess.check_output([sys.executable, "-c", MEASURE.format(call=call), path])
    return [float(word) for word in words.split()]


def main():
    with tempfile.TemporaryDirectory() as folder:
        for kind, sizes in SIZES.items():
            for n in sizes:
                table = dtlab.load("penguins").sample(n, replace=True, random_state=0)
                table["body_mass_g"] += [i / n for i in range(n)]  # a column with no repeats
                path, pandas = Path(folder, f"table.{kind}"), kind.replace("xlsx", "excel")
                getattr(table, f"to_{pandas}")(path, index=False)
                ours, memory = measure("dtlab.read_table(path, quiet=True)", path)
                theirs, _ = measure(f"pandas.read_{pandas}(path)", path)
                ratio = f"{ours / theirs:5.1f} × pandas"
                print(f"{kind} {n:>9,} rows {ours:6.2f} s {memory:5.0f} MB {ratio}")


if __name__ == "__main__":
    main()
