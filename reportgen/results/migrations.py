"""An earlier release's record, with the keys that have been added since."""

from reportgen.results.part import Record
from reportgen.schema import LABEL, NUMBER, TEXT, UNUSED


def upgraded(record: Record) -> Record:
    return record if "schema" in record else _with_decisions(record)


def _with_decisions(record: Record) -> Record:
    """Release 1.0 saved its results, from which most of its decisions follow."""
    pca = record["pca"]
    summed = set(pca["normalise"]["also_summed"] if pca["normalise"] else ())
    types = [
        NUMBER if each["count"] is not None or each["name"] in summed else None if each["role"] == UNUSED else TEXT
        for each in record["columns"]
    ]
    groupings = [{"name": each["column"], "levels": each.get("levels", []), "slips": {}} for each in record["groups"]]
    had_totals = any(" up others" in sentence for sentence in record["handling"])
    labels = [each["name"] for each in record["columns"] if each["role"] == LABEL]
    schema = {"types": types, "spellings": None, "labels": labels, "groupings": groupings}
    schema["totals"] = None if had_totals else []
    width = len(pca["variables"])
    gaps_allowed = 0 if not pca["filled_cells"] else width if record["options"]["missing"] == "impute" else width // 2
    return record | {"schema": schema, "pca": pca | {"gaps_allowed": gaps_allowed}}
