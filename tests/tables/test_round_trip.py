"""Random tables in random dialects come back as the same numbers, or as a clear error."""

import csv
import io
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reportgen import ReportgenError
from reportgen.dataset import no_progress
from reportgen.options import Options
from reportgen.tables.reader import read_table

DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "comma": st.booleans(),
        "thousands": st.booleans(),
        "digits": st.integers(0, 4),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "newline": st.sampled_from(["\n", "\r\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "header": st.booleans(),
        "labels": st.booleans(),
        "title": st.sampled_from([[], [["Größe, by site"], []], [["# note"]]]),
        "footer": st.sampled_from([[], [[], ["Source: a survey"]]]),
        "trailing": st.booleans(),
        "gap": st.sampled_from(["", "NA", "-", "n/a"]),
    }
)


def written(values, dialect):
    def spelled(value):
        text = f"{value:{',' if dialect['thousands'] else ''}.{dialect['digits']}f}"
        return (
            dialect["gap"] if np.isnan(value) else text.translate(str.maketrans(",.", ".,") if dialect["comma"] else {})
        )

    rows = [[f"Café {i}"] * dialect["labels"] + list(map(spelled, row)) for i, row in enumerate(values)]
    if dialect["header"]:
        rows.insert(0, ["name"] * dialect["labels"] + [f"größe {j}" for j in range(values.shape[1])])
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=dialect["delimiter"], quoting=dialect["quoting"], lineterminator=dialect["newline"]
    )
    writer.writerows([*dialect["title"], *(row + [""] * dialect["trailing"] for row in rows), *dialect["footer"]])
    return text.getvalue().encode(dialect["encoding"])


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(4, 25), st.integers(2, 6), DIALECTS)
def test_round_trip(seed, rows, columns, dialect):
    rng = np.random.default_rng(seed)
    values = (rng.normal(1, 1, (rows, columns)) * 10 ** rng.uniform(0, 5, columns)).round(dialect["digits"])
    values[rng.integers(rows), rng.integers(columns)] = np.nan
    if dialect["comma"] and dialect["thousands"] and not dialect["digits"] and dialect["delimiter"] != ";":
        # Nothing tells a table of 1.234 from one with three decimals, unless smaller numbers stand beside them.
        large = np.abs(values) >= 1000
        assume(dialect["delimiter"] != "," and (large.any(axis=0) & (np.abs(values) < 1000).any(axis=0)).any())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.csv")
        path.write_bytes(written(values, dialect))
        try:
            with read_table(path, Options(), no_progress) as (table, _):
                assert_allclose(table.gathered("").values, values, rtol=1e-15)
        except ReportgenError as error:
            assert "--decimal" in str(error)
