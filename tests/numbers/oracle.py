"""One table that fills every section, and its results worked out with no help from reportgen."""

import html
import re

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.multivariate.factor_rotation import rotate_factors

KEPT = 2
ODD_ROW = 40
VARIABLES = ["height", "span", "mass", "pulse", "output", "twin"]
COMPONENTS = [f"PC{number}" for number in range(1, 7)]


def _table():
    rng = np.random.default_rng(7)
    site = np.repeat(["north", "south", "west"], [70, 50, 40])
    size, pace = rng.normal(size=(2, 160)) + np.array([[1.2], [0]]) * (site == "south")
    fuzz = rng.normal(size=(7, 160))
    frame = pd.DataFrame(
        {
            "name": [f"unit {number}" for number in range(1, 161)],
            "site": site,
            "height": (170 + 8 * size + 3 * fuzz[0]).round(1),
            "span": (17 + 0.9 * size + 0.4 * fuzz[1]).round(2),
            "mass": (7000 + 900 * size + 300 * pace + 400 * fuzz[2]).round(),
            "pulse": (70 + 9 * pace + 3 * fuzz[3]).round(1),
            "output": np.exp(0.9 * pace + 0.25 * fuzz[4]).round(3),
            "price": (20 + 3 * size + 4 * fuzz[5]).round(2),
        }
    )
    frame.insert(7, "twin", (2 * frame["height"] + 5 + 2 * fuzz[6]).round(1))
    frame.loc[ODD_ROW - 1, "span"] += 7
    frame.loc[[5, 90], "mass"] = np.nan
    return frame.set_axis(range(1, 161))


TABLE = _table()
OPTIONS = {"supplementary": "price", "components": KEPT, "rotate": "varimax"}


def _oriented(vectors):
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), range(vectors.shape[1])])


class Oracle:
    def __init__(self, scale):
        self.scaled = scale
        self.used = used = TABLE.dropna()
        self.values = values = used[VARIABLES]
        self.center, self.scale = values.mean(), values.std() ** scale
        self.standard = (values - self.center) / self.scale
        self.eigenvalues, vectors = self.decomposed(self.standard.cov())
        self.shares = self.eigenvalues / self.eigenvalues.sum()
        self.eigenvectors = pd.DataFrame(vectors, VARIABLES, COMPONENTS)
        self.scores = self.standard @ self.eigenvectors
        self.loadings = self.eigenvectors * self.scores.std()
        self.correlations = self.scores.apply(values.corrwith)
        self.contributions = 100 * self.loadings**2 / (self.loadings**2).sum()
        self.t2 = (self.scores**2 / self.scores.var()).iloc[:, :KEPT].sum(axis=1)
        self.q = (self.scores**2).iloc[:, KEPT:].sum(axis=1)
        self.distance = (self.standard**2).sum(axis=1)
        self.supplementary = self.scores.corrwith(used["price"])
        by_site = self.scores.groupby(used["site"])
        self.eta2 = by_site.transform("mean").var() / self.scores.var()
        sizes, rows = by_site.count(), len(used)
        self.v_tests = by_site.mean() / np.sqrt((rows - sizes) / (rows - 1) * self.scores.var(ddof=0) / sizes)
        present = TABLE[VARIABLES].notna().astype(float)
        self.pairs = present.T @ present
        self.line = stats.linregress(TABLE["height"], TABLE["twin"])

    @staticmethod
    def decomposed(matrix):
        vectors, eigenvalues, _ = np.linalg.svd(matrix)
        return eigenvalues, _oriented(vectors)

    def rotated(self):
        loadings = self.loadings.to_numpy()[:, :KEPT]
        length = np.linalg.norm(loadings, axis=1, keepdims=True)
        turned = rotate_factors(loadings / length, "varimax", tol=1e-9)[0] * length
        return _oriented(turned[:, np.argsort(-(turned**2).sum(axis=0))])

    def bootstrap(self):
        """The ends of the 95% intervals of the kept eigenvalues and loadings, by plain resampling."""
        rng, values, draws = np.random.default_rng(1), self.values.to_numpy(), []
        for _ in range(3000):
            sample = values[rng.integers(len(values), size=len(values))]
            eigenvalues, vectors = self.decomposed((np.corrcoef if self.scaled else np.cov)(sample.T))
            vectors *= np.sign((vectors * self.eigenvectors.to_numpy()).sum(axis=0))
            draws.append(np.vstack([eigenvalues, vectors * np.sqrt(eigenvalues)])[:, :KEPT])
        ends = np.moveaxis(np.quantile(draws, [0.025, 0.975], axis=0), 0, -1)
        return ends[0], ends[1:]


def assert_same_intervals(ours, theirs):
    """Two bootstraps agree only to a part of the interval's width."""
    assert (np.abs(np.asarray(ours, float) - theirs) <= 0.2 * np.diff(theirs) + 0.006).all()


def tables_of(page):
    """Each table of a page, by name, as the text that a reader sees."""
    tables = {}
    for name, body in re.findall(r'data-table="([\w-]+)".*?<table(.*?)</table>', page, re.DOTALL):
        lines = re.findall(r"<tr>(.*?)</tr>", body, re.DOTALL)
        head, *rows = ([html.unescape(x) for x in re.findall(r"<t[hd][^>]*>([^<]*)", line)] for line in lines)
        tables[name] = pd.DataFrame(rows, columns=head).set_index(head[0])
    return tables


def number_in(text):
    return np.nan if text == "–" else float(text.replace(",", "").replace("−", "-").removesuffix("%"))


def assert_shown(texts, values):
    """Every digit is true: each text is its value, rounded to the decimals that the text has."""
    texts, values = np.ravel(texts), np.ravel(values)
    assert len(texts) == len(values) > 0
    for text, value in zip(texts, values, strict=True):
        decimals = len(text.removesuffix("%").partition(".")[2])
        if text.startswith(("<", ">")):
            assert (value < number_in(text[1:])) == text.startswith("<")
        elif not (text == "–" and np.isnan(value)):
            assert abs(number_in(text) - value) <= 0.5001 * 10.0**-decimals + 1e-7 * abs(value), (text, value)
