"""Every figure, by the name that the page knows it by. A new figure gets one line here."""

from collections.abc import Callable, Iterator

from altair.utils.schemapi import debug_mode

from reportgen.analysis.pipeline import Analysis
from reportgen.charts.circle import circle
from reportgen.charts.contributions import contributions
from reportgen.charts.distributions import boxplots, histograms
from reportgen.charts.heatmap import heatmap
from reportgen.charts.kit import Figure, Records
from reportgen.charts.loadings import loadings
from reportgen.charts.maps import biplot, rows_map
from reportgen.charts.outliers import outliers
from reportgen.charts.pair import pair
from reportgen.charts.points import row_records
from reportgen.charts.variance import cumulative, scree

# The quickest to make come first, so that the renderer has work early.
_FIGURES: dict[str, Callable[[Analysis, dict[str, Records]], Figure | None]] = {
    "scree": scree,
    "heatmap": heatmap,
    "biplot": biplot,
    "rows": rows_map,
    "pair": pair,
    "outliers": outliers,
    "circle": circle,
    "boxplots": boxplots,
    "histograms": histograms,
    "loadings": loadings,
    "contributions": contributions,
    "cumulative": cumulative,
}


def figures(analysis: Analysis) -> Iterator[tuple[str, Figure]]:
    rows = row_records(analysis)
    for name, make in _FIGURES.items():
        # Altair would check every object against its schema. The tests check every finished spec instead.
        with debug_mode(False):
            made = make(analysis, rows)
        if made:
            yield name, made
