"""The passes on a real two-worker Dask cluster, on loopback."""

import os
import signal

import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

from reportgen.contents import conduct
from reportgen.options import Options
from reportgen.results.rows import Outliers, Rows
from reportgen.tables.formats import delimited
from tests.support import factors, results_of, with_gaps


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started


@pytest.mark.parametrize("fatal_stage", [None, "Reading", "Fitting"])
def test_the_cluster_gives_the_local_result(cluster, fatal_stage, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 100_000)
    frame = with_gaps(factors(24_000), 0.05).assign(site=["a", "b", "c"] * 8000)
    frame.iloc[17_000, 2] = 40
    frame[:15_000].to_csv("a.csv", index=False)
    frame[15_000:].to_parquet("b.parquet", index=False, row_group_size=3000)
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        victims = [min(client.run(os.getpid).values())]

    def progress(stage, share):
        if stage == fatal_stage and share > 0 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    options = {"where": "site!=c", "transform": "v1=log"}
    local = results_of(["a.csv", "b.parquet"], **options)
    on_cluster = Options.of(options | {"cluster": cluster.scheduler_address})
    remote = conduct(["a.csv", "b.parquet"], on_cluster, progress, "summaries", lambda results, early: None)
    assert bool(victims) == (fatal_stage is None)
    assert_allclose(remote.pca.eigenvalues, local.pca.eigenvalues, rtol=1e-9)
    assert_allclose(remote.pca.eigenvectors, local.pca.eigenvectors, atol=1e-9)
    assert_allclose(remote[Rows].kept.scores, local[Rows].kept.scores, atol=1e-9)
    assert list(remote[Outliers].rows.numbers) == list(local[Outliers].rows.numbers)
