"""The manual's commands run, and its reference pages agree with the program."""

import re
import shlex
import sys
import types
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np
import pytest
from click.testing import CliRunner

import reportgen
from reportgen import contents
from reportgen.analysis.pipeline import LONGEST_SHORT_SIDE
from reportgen.cli import cli
from reportgen.options import DECLARED
from reportgen.page.environment import environment
from reportgen.tables import limits
from tests.mail.smtp_server import server
from tests.support import EXAMPLES, IRIS, ROOT, factors, gene_counts, run, with_gaps

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", EXAMPLES / "README.md", *sorted(DOCS.glob("*.md"))]


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


@pytest.fixture
def _readers_files():
    """The files that the manual supposes its reader to have."""
    Path("examples").symlink_to(EXAMPLES)
    Path("notes.md").write_text("Our *own* words.")
    countries = with_gaps(np.exp(factors(60) - 10), 0.05).assign(country=[f"Land {number}" for number in range(60)])
    countries.to_excel("countries.xlsx", index=False)
    counts, sheet = gene_counts(500, spoiled=6)
    counts.to_csv("counts.tsv", sep="\t", index=False)
    sheet.to_csv("samples.csv", index=False)
    for seed, name in enumerate(["good-month", "this-month", "part-1", "part-2"]):
        factors(seed=seed).to_csv(f"{name}.csv", index=False)


@pytest.mark.usefixtures("_readers_files")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_run(page, monkeypatch):
    lines = "".join(blocks(page, "sh")).splitlines()
    with server(monkeypatch) as inbox:
        for line in lines:
            program, *arguments = shlex.split(line, comments=True)
            result = run(*arguments)
            assert (program, result.exit_code) == ("reportgen", 0), f"{line}\n{result.stderr}"
    assert len(inbox) == sum("--send" in line for line in lines)


@pytest.mark.usefixtures("_readers_files")
def test_the_python_examples_run():
    names = {}
    exec("".join(blocks("api.md", "python")), names)
    assert list(names["scores"]["row"]) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("command", cli.commands)
def test_the_reference_is_the_help(command):
    printed = CliRunner().invoke(cli, [command, "--help"], prog_name="reportgen", terminal_width=110).output
    assert printed.split() in [block.split() for block in blocks("cli.md", "text")]


def test_python_takes_every_option_of_build():
    only_for_the_shell = {"data", "output", "force", "show", "quiet"}
    assert {param.name for param in cli.commands["build"].params} - only_for_the_shell == {*DECLARED, "like"}


def test_every_public_name_and_key_is_documented():
    record = reportgen.build(IRIS).record
    members = [name for name in vars(reportgen.Report) if not name.startswith("_")]
    for page, names in (("api.md", [*reportgen.__all__, *members]), ("record.md", [*record, *record["pca"]])):
        assert [name for name in names if not re.search(f"`{name}[`(]", text_of(page))] == []


def test_the_stated_limits_are_the_real_ones():
    page = " ".join(text_of("input.md").split())
    counts = (limits.COLUMNS, limits.CELL_CHARACTERS, limits.WORKBOOK_CELLS, limits.CELLS_IN_MEMORY)
    counts += (limits.SPARSE_CELLS, LONGEST_SHORT_SIDE)
    sizes = (limits.LINE_BYTES, limits.WORKBOOK_BYTES, limits.JSON_BYTES, limits.UNZIPPED_BYTES)
    for stated in [*(f"{count:,}" for count in counts), *(f"{size >> 20:,} MB" for size in sizes)]:
        assert f"| {stated} |" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert re.search(rf"^#+ {anchor.replace('-', ' ')}$", text_of(target), re.MULTILINE | re.IGNORECASE)


def test_the_new_section_of_the_guide_works(monkeypatch):
    monkeypatch.setattr(contents, "CONTENTS", list(contents.CONTENTS))
    module = types.ModuleType("extremes")
    known = vars(module)
    known |= vars(contents) | vars(reportgen.results) | {"dataclass": dataclass, "Analysis": object}
    monkeypatch.setitem(sys.modules, "reportgen.page.sections.extremes", module)
    partial = jinja2.DictLoader({"sections/extremes.html": blocks("contributing.md", "html")[0]})
    monkeypatch.setattr(environment(), "loader", jinja2.ChoiceLoader([partial, environment().loader]))
    exec("".join(blocks("contributing.md", "python")), known)
    report, private = reportgen.build(IRIS), reportgen.build(IRIS, no_rows=True)
    assert report.record["extremes"]["highest"] == pytest.approx(report.pca.scores["PC1"].max())
    assert "The highest score on PC1 is 3.3." in report.html
    assert "extremes" not in private.record
    assert 'id="extremes"' not in private.html
