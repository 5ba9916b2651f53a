"""Tables and shortcuts that the tests share."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from reportgen.archive.packing import as_saved
from reportgen.cli import cli
from reportgen.contents import conduct
from reportgen.dataset import no_progress
from reportgen.options import Options

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
IRIS, PENGUINS, CARS = (EXAMPLES / name for name in ("iris.csv", "penguins.csv", "cars.xlsx"))
# Public data with values computed in R. It is not part of the project, and its tests skip without it.
REFERENCE = ROOT.parent / "shared" / "testdata"
needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason="the R reference data is not beside the checkout")


def public(name):
    return REFERENCE / "data" / name


def results_of(data, **options):
    return conduct(data, Options.of(options), no_progress, "summaries", lambda results, early: None)


def record_of(data, **options):
    """The record, without the time that drawing the page takes."""
    return as_saved(results_of(data, **options).entries())


def said(record):
    """Every sentence of the summary."""
    return " ".join([finding["text"] for finding in record["findings"]] + record["handling"])


def roles(record):
    return {column["name"]: column["role"] for column in record["columns"]}


def means(record):
    return {each["name"]: each["mean"] for each in record["columns"] if each["role"] == "active"}


def assert_reads_as(record, frame):
    assert record["pca"]["rows_used"] == len(frame)
    assert means(record) == pytest.approx(frame.mean().rename(str).to_dict(), rel=1e-6)


def saved(content, name="t.csv", encoding="utf-8"):
    """A file of this frame, or of these lines."""
    text = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else "\n".join(map(str.rstrip, content))
    Path(name).write_text(text, encoding=encoding)
    return name


def run(*args, stdin=None):
    return CliRunner().invoke(cli, list(map(str, args)), input=stdin, catch_exceptions=False)


def run_process(*args, **options):
    command = [sys.executable, "-m", "reportgen", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def extract(report):
    return json.loads(run("extract", report).stdout)


def named(values):
    return pd.DataFrame(values, columns=[f"v{column + 1}" for column in range(values.shape[1])])


def noise(rows, columns, seed=0):
    return named(np.random.default_rng(seed).normal(size=(rows, columns)))


def factors(rows=120, columns=6, count=2, seed=0, fuzz=0.5):
    """Each variable follows one of `count` factors, the first factor most strongly."""
    rng = np.random.default_rng(seed)
    strengths = np.linspace(1.4, 0.7, count)
    signal = (rng.normal(size=(rows, count)) * strengths)[:, np.arange(columns) % count]
    return named(signal + fuzz * rng.normal(size=(rows, columns)) + 10)


def with_gaps(frame, share, seed=0):
    return frame.mask(np.random.default_rng(seed + 1000).random(frame.shape) < share)


def gene_counts(genes=2000, seed=0, spoiled=None):
    """Genes x 24 samples with uneven depth, a strong batch effect and a weaker treatment; and the sample sheet."""
    rng = np.random.default_rng(seed)
    sheet = pd.DataFrame({"sample": [f"S{i + 1:02d}" for i in range(24)]})
    sheet["treatment"], sheet["batch"] = np.tile(["control", "drug"], 12), np.repeat([1, 2], 12)
    logs = rng.normal(3.5, 2, (genes, 1)) + rng.normal(0, 0.2, (genes, 24))
    for members, share in ((sheet["batch"] == 2, 0.4), (sheet["treatment"] == "drug", 0.12)):
        logs += np.outer(rng.normal(0, 1, genes) * (rng.random(genes) < share), members)
    if spoiled is not None:
        logs[:, spoiled] += rng.normal(0, 0.6, genes)
    counts = pd.DataFrame(rng.poisson(np.exp(logs) * rng.lognormal(0, 0.5, 24)), columns=list(sheet["sample"]))
    counts.insert(0, "gene", [f"G{i:05d}" for i in range(genes)])
    return counts, sheet
