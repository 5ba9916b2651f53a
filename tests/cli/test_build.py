"""`reportgen DATA` from the shell: what it prints, writes and refuses."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import CARS, IRIS, PENGUINS, extract, factors, run, run_process


def test_it_says_what_it_did():
    result = run(PENGUINS)
    assert (result.exit_code, result.stdout) == (0, "")
    for words in ("342 of 344 rows and 4 variables", "Group: species", "year (a year)", "holds 344", "penguins.html"):
        assert words in result.stderr
    assert run(PENGUINS, "-q").stderr == ""


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["absent.csv"], 1, "absent.csv: There is no such file"),
        ([IRIS, "-c", "sepal_lenght"], 1, "Did you mean 'sepal_length'?"),
        ([IRIS, "-c", "sepal_length"], 1, "at least two"),
        ([IRIS, "-c", "species", "-c", "s*"], 1, "holds text"),
        ([IRIS, "--components", "9"], 1, "from 1 to 4"),
        ([IRIS, "-o", "no/such/folder.html"], 1, "no folder"),
        ([IRIS, "--notes", "absent.md"], 1, "absent.md"),
        ([IRIS, "--components", "some"], 2, "--components"),
        ([IRIS, "--transform", "sepal_length=cube"], 2, "yeojohnson"),
        ([IRIS, "--colour", "red"], 2, "--colour"),
        ([IRIS, CARS, "-o", "both.html"], 2, "folder"),
    ],
)
def test_bad_input_names_the_fix_and_leaves_nothing(args, status, words):
    result = run(*args)
    assert result.exit_code == status
    assert words in result.stderr
    assert list(Path().iterdir()) == []


def test_only_reports_are_replaced_and_never_the_input():
    shutil.copy(IRIS, "data.csv")
    Path("mine.html").write_text("<p>mine</p>")
    assert "--force" in run("data.csv", "-o", "mine.html").stderr
    assert run("data.csv", "-o", "mine.html", "--force").exit_code == 0
    assert run("data.csv", "-o", "mine.html", "--title", "Again").exit_code == 0
    Path("link.html").symlink_to("data.csv")
    for name in ("data.csv", "link.html"):
        assert "never overwritten" in run("data.csv", "-o", name, "--force").stderr
    assert Path("data.csv").read_bytes() == IRIS.read_bytes()
    assert extract("mine.html")["title"] == "Again"


def test_open(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    run(IRIS, "--open")
    assert opened == [Path("iris.html").resolve().as_uri()]


def test_a_batch_survives_a_bad_file_and_equal_names():
    for folder, source in (("a", IRIS), ("b", PENGUINS)):
        Path(folder).mkdir()
        shutil.copy(source, f"{folder}/data.csv")
    shutil.copy(IRIS, "index.csv")
    Path("bad.csv").write_text("")
    result = run("a/data.csv", "bad.csv", "b/data.csv", "index.csv", "-o", "site")
    assert result.exit_code == 1
    assert "bad.csv: The file is empty" in result.stderr
    assert {path.name for path in Path("site").iterdir()} == {
        "a-data.html",
        "b-data.html",
        "index-2.html",
        "index.html",
    }
    index = Path("site/index.html").read_text()
    assert index.count("data:image/png") == 3
    assert extract("site/b-data.html")["findings"][0]["text"] in index
    Path("site/index.html").unlink()
    assert run("index", "site").exit_code == 0
    assert Path("site/index.html").read_text() == index


def test_the_same_bytes_alone_and_in_a_batch():
    environment = os.environ | {"SOURCE_DATE_EPOCH": "1700000000"}
    for seed, args in enumerate([(PENGUINS, "-o", "0/"), (CARS, PENGUINS, "-o", "1"), (IRIS, PENGUINS, "-o", "2")]):
        assert run_process(*args, env=environment | {"PYTHONHASHSEED": str(seed)}).returncode == 0
    assert len({Path(folder, "penguins.html").read_bytes() for folder in "012"}) == 1
    assert extract("0/penguins.html")["created"] == "2023-11-14T22:13:20Z"


def test_a_full_disk_leaves_the_earlier_report():
    run(IRIS)
    before = Path("iris.html").read_bytes()
    result = run_process(IRIS, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)))
    assert result.returncode == 1
    assert "Cannot write iris.html" in result.stderr
    assert [path.name for path in Path().iterdir()] == ["iris.html"]
    assert Path("iris.html").read_bytes() == before


def test_a_run_killed_while_it_writes_leaves_the_earlier_report():
    run(IRIS)
    before = Path("iris.html").read_bytes()
    program = "import os, reportgen.__main__; os.fsync = lambda _: os.kill(os.getpid(), 9); reportgen.__main__.main()"
    assert subprocess.run([sys.executable, "-c", program, IRIS, "--title", "New"], check=False).returncode == -9
    assert Path("iris.html").read_bytes() == before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_temporary_files_are_private_and_go_on_interruption(how):
    scratch = Path("scratch").absolute()
    scratch.mkdir()
    command = [sys.executable, "-m", "reportgen", "-"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(factors(20_000).to_csv().encode())
        while not any(path.stat().st_size for path in scratch.glob("reportgen-*/*")):
            time.sleep(0.02)
        assert all(path.stat().st_mode & 0o077 == 0 for path in scratch.glob("reportgen-*/**/*"))
        process.send_signal(how)
        assert b"Traceback" not in process.communicate()[1]
    assert list(scratch.glob("reportgen-*")) == []


def test_a_csv_report_does_not_wait_for_pandas():
    program = "import sys, reportgen.cli as c; c.cli(standalone_mode=False); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, PENGUINS, "-q"], text=True) == "False\n"


def test_progress_shows_on_a_terminal():
    program = (
        "import time, reportgen.cli.terminal as t; t._QUIET_SECONDS = 0\n"
        "with t.progress(False) as update: update('Fitting', 0.5); time.sleep(2)"
    )
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-c", program], stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"})
    assert b"Fitting" in os.read(screen, 1 << 16)
