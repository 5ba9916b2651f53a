"""Time whole processes in alternation, and print the median ratio and the peak memory.

    python -m tests.benchmarks.run 150x4 10000x20 1000000x50 200x20000
    python -m tests.benchmarks.run --alone 10000000x50 10000000x50.parquet 1000000x50:0.05

A table is ROWSxCOLUMNS, then .parquet if it is not CSV, then :SHARE of missing cells.
"""

import argparse
import contextlib
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.tables import write_table


def measure(command, watch):
    """Seconds, and if `watch`, the peak megabytes of the process and its children together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while watch and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
        time.sleep(0.01)
    if process.wait():
        raise SystemExit(f"Failed: {shlex.join(command)}")
    return time.perf_counter() - start, peak / 1e6


def compare(shape, folder, args):
    rows, columns, suffix, missing = re.fullmatch(r"(\d+)x(\d+)(\.parquet)?(?::(.+))?", shape).groups()
    table, report = folder / f"table{suffix or '.csv'}", folder / "report.html"
    write_table(table, int(rows), int(columns), args.seed, float(missing or 0))
    commands = [[sys.executable, "-m", "reportgen", str(table), "-q", "-o", str(report)]]
    if not args.alone:
        commands.append([*shlex.split(args.peer), str(table), str(folder / "peer.html")])
    # Watching memory takes time from the cores, so it gets a round of its own, which also warms the caches.
    memory = [measure(command, watch=True)[1] for command in commands]
    rounds = [[measure(command, watch=False)[0] for command in commands] for _ in range(args.rounds)]
    seconds = [statistics.median(times) for times in zip(*rounds, strict=True)]
    cells = [shape, *(f"{taken:.2f} s, {peak:,.0f} MB" for taken, peak in zip(seconds, memory, strict=True))]
    cells += [] if args.alone else [f"{statistics.median(ours / theirs for ours, theirs in rounds):.2f}"]
    print("|", " | ".join([*cells, f"{report.stat().st_size / 1e6:.1f} MB"]), "|", flush=True)
    table.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", default=["150x4", "10000x20", "1000000x50", "200x20000"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="time reportgen without the peer")
    script = shlex.join([sys.executable, str(Path(__file__).with_name("script.py"))])
    parser.add_argument("--peer", default=script, help="a command that takes IN.csv and OUT.html")
    args = parser.parse_args()
    print("| Table | reportgen |" + ("" if args.alone else " Peer | Ratio |") + " Report |")
    with tempfile.TemporaryDirectory() as folder:
        for shape in args.shapes:
            compare(shape, Path(folder), args)


if __name__ == "__main__":
    main()
