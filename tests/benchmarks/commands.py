"""Time the other commands, Excel input, a batch and the Python API, each as a whole process.

python -m tests.benchmarks.commands
"""

import contextlib
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

import pandas as pd

from tests.benchmarks.run import measure
from tests.benchmarks.tables import write_table

SIZES = {"small": (150, 4), "medium": (10_000, 20), "large": (1_000_000, 50), "wide": (200, 20_000)}
BATCH = [f"part{number}.csv" for number in range(20)]
COMMANDS = {
    "build": "{0}.csv -q",
    "extract": "extract {0}.html",
    "verify": "verify {0}.html {0}.csv",
    "project": "project {0}.html {0}.csv -q -o scores.csv",
    "email": "email {0}.html",
}


def seconds(*arguments):
    return f"{statistics.median(measure([sys.executable, *arguments], watch=False)[0] for _ in range(3)):.2f} s"


def cli(line):
    return seconds("-m", "reportgen", *shlex.split(line))


def main():
    print("| Table |", " | ".join([*COMMANDS, "Python API"]), "|")
    for name, (rows, columns) in SIZES.items():
        write_table(Path(f"{name}.csv"), rows, columns, seed=1)
        api = f"import reportgen; reportgen.build('{name}.csv').save('{name}.html')"
        cells = [*(cli(line.format(name)) for line in COMMANDS.values()), seconds("-c", api)]
        print(f"| {rows}x{columns} |", " | ".join(cells), "|", flush=True)
    for seed, name in enumerate(BATCH):
        write_table(Path(name), *SIZES["small"], seed)
    pd.read_csv("medium.csv").to_excel("medium.xlsx", index=False)
    print("--help:", cli("--help"))
    print("10000x20 from Excel:", cli("medium.xlsx -q"))
    print("One small file:", cli("part0.csv -q"), "and a batch of 20:", cli(f"{' '.join(BATCH)} -q -o site"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
