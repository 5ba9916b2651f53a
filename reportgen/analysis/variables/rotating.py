"""The kept components, rotated."""

from reportgen.analysis.context import Analysis
from reportgen.model.rotation import varimax
from reportgen.results import Rotation


def rotate(analysis: Analysis) -> Rotation | None:
    results = analysis.results
    if not results.options.rotate or not results.retention.kept:
        return None
    turned = varimax(results.pca.loadings[:, : results.retention.kept], results.variables)
    return Rotation(turned, (turned**2).sum(axis=1) / results.pca.variances, (turned**2).sum(axis=0))
