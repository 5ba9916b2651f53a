"""Sums, ranks and seeded samples, with no knowledge of tables or reports."""

from reportgen.numerics.moments import Moments, Pairs, Spread, histogram, middle, quantiles, ratio, skewness
from reportgen.numerics.ranks import ranked, spearman
from reportgen.numerics.sampling import generator, lots, spaced

__all__ = ["Moments", "Pairs", "Spread", "generator", "histogram", "lots", "middle", "quantiles", "ranked", "ratio"]
__all__ += ["skewness", "spaced", "spearman"]
