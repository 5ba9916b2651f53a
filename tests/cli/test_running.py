"""What happens around a run: limits, signals, threads, sites and other systems."""

import csv
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import reportgen
from reportgen.wording import shell_words
from tests.support import (
    IRIS,
    factors,
    run,
    run_process,
    saved,
)

PLAIN = factors(30, 4)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


def shell(line):
    return subprocess.run(f"{sys.executable} -m reportgen {line}", shell=True, capture_output=True, text=True)


def test_the_renderer_dies_under_a_limit_on_addresses():
    done = run_process(IRIS, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30)))
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "ulimit -v" in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "extract r.html > /dev/full",
        f"project r.html {IRIS} > /dev/full",
        f"{IRIS} -o /dev/full",
        f"{IRIS} -o {'n' * 300}.html",
        f"extract {'n' * 300}",
        "n" * 300,
        "- <&-",
    ],
    ids=range(7),
)
def test_no_traceback(line):
    reportgen.build(IRIS).save("r.html")
    done = shell(line)
    assert (done.returncode, len(done.stderr.splitlines()), done.stderr[:6]) == (1, 1, "Error:")


def test_a_file_name_that_is_not_utf8():
    name = saved(PLAIN, os.fsdecode(b"caf\xe9.csv"))
    assert run_process(name, saved(PLAIN), "-o", "site", errors="replace").returncode == 0
    assert 'href="caf%E9.html"' in Path("site/index.html").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_leaves_nothing(number, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command, pipe = [sys.executable, "-m", "reportgen", "-"], subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stderr=pipe, env=os.environ | {"TMPDIR": str(scratch)})
    while not list(scratch.glob("*/*")) and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(number)
    assert (process.wait(), process.communicate()[1], list(scratch.iterdir())) == (128 + number, b"", [])


def test_ctrl_c_while_the_command_line_loads():
    hook = "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'click' and os.kill(os.getpid(), 2))"
    code = f"import os, sys; {hook}; from reportgen.__main__ import main; main()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")


def test_builds_in_threads_leave_the_process_as_it_was():
    code = f"""
import sys, numpy, threadpoolctl, reportgen
from concurrent.futures import ThreadPoolExecutor
started = []
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and started.append(args))
print(hasattr(reportgen, "build"), len(started))
import scipy.linalg
threadpoolctl.threadpool_limits(3)
list(ThreadPoolExecutor(4).map(reportgen.build, [{str(IRIS)!r}] * 8))
print(len(started), *{{each["num_threads"] for each in threadpoolctl.threadpool_info()}})
"""
    assert python(code) == ["True", "0", "1", "3"]


def test_a_site_stays_true():
    def index():
        return Path("public/index.html").read_text()

    paths = [Path(year, "sales.csv") for year in ("2023", "2024")]
    for path in paths:
        path.parent.mkdir()
        saved(PLAIN, path)
    run(IRIS, "-o", "public")
    assert "1 report<" in index()
    run(*paths, "-o", "public")
    assert [reportgen.load(each).record["title"] for each in sorted(Path("public").glob("20*"))] == [
        "2023-sales",
        "2024-sales",
    ]
    Path("public/2023-sales.html").unlink()
    run(IRIS, "--title", "Flowers", "-o", "public/iris.html")
    assert ("Flowers" in index(), "2023-sales" in index()) == (True, False)
    assert all('href="index.html"' in Path("public", name).read_text() for name in ("iris.html", "2024-sales.html"))
    assert 'href="index.html"' not in reportgen.build(IRIS).html


def test_verify_tells_bytes_from_values_and_sees_an_edited_page():
    page = reportgen.build(saved(PLAIN)).save("r.html")
    Path("crlf.csv").write_bytes(Path("t.csv").read_bytes().replace(b"\n", b"\r\n"))
    assert "Only the bytes differ" in run("verify", page, "crlf.csv").stderr
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    assert run("verify", page, "t.csv").exit_code == 0
    page.write_bytes(page.read_bytes().replace(b"30 rows", b"90 rows", 1))
    done = run("verify", page, "t.csv")
    assert (done.exit_code, "verified" in done.stderr, "page was changed" in done.stderr) == (1, False, True)


def test_like_carries_dropped_rows_to_the_same_parts():
    parts = [saved(PLAIN[:15], "a.csv"), saved(PLAIN[15:], "b.csv")]
    reportgen.build(parts, drop_row=3).save("r.html")
    assert [reportgen.build(each, like="r.html").record["pca"]["rows_used"] for each in (parts, parts[::-1])] == [
        29,
        30,
    ]


def test_excel_reads_the_names_in_a_csv():
    run(saved(PLAIN.add_prefix("Größe ").assign(who=[f"Zoë {i}" for i in range(30)])), "-o", "r.html")
    for _ in range(2):
        assert run("extract", "r.html", "--tables", "out").exit_code == 0
        assert run("project", "r.html", "t.csv", "-o", "new.csv").exit_code == 0
    for path, cell in (("out/loadings.csv", "Größe v1"), ("new.csv", "Zoë 0")):
        text = Path(path).read_text(encoding="utf-8")
        assert (text[0], cell in list(csv.reader(text.splitlines()))[1]) == ("\ufeff", True)
    assert Path("out/eigenvalues.csv").read_bytes().isascii()


def test_windows_expands_only_the_data_and_quotes_its_own_way(monkeypatch):
    saved(PLAIN, "v1.csv")
    assert run("v1.csv").exit_code == 0
    monkeypatch.setattr("sys.platform", "win32")
    assert run("v*.csv", "-c", "v*", "-o", "r.html").exit_code == 0
    assert shell_words(["-x", "a b", "-c", "gene*"]) == '-x "a b" -c "gene*"'
