"""Seeded tables to time: a few latent factors, noise, mixed units and a group column."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

FACTORS = 5
REGIONS = np.array(["north", "south", "east", "west"])


def write_table(path: Path, rows: int, columns: int, seed: int, missing: float = 0.0) -> None:
    rng = np.random.default_rng(seed)
    mixing = rng.normal(size=(FACTORS, columns)) * np.linspace(1.5, 0.5, FACTORS)[:, None]
    units = 10 ** rng.uniform(-1, 2, columns)
    levels = rng.uniform(-5, 20, columns)
    shifts = rng.normal(size=(len(REGIONS), FACTORS))
    schema = pa.schema([("region", pa.string()), *((f"m{column:05d}", pa.float64()) for column in range(columns))])
    writer = pyarrow.parquet.ParquetWriter if path.suffix == ".parquet" else pyarrow.csv.CSVWriter
    with writer(path, schema) as out:
        for part in np.array_split(np.arange(rows), 1 + rows * columns // 5_000_000):
            region = rng.integers(len(REGIONS), size=len(part))
            signal = (rng.normal(size=(len(part), FACTORS)) + shifts[region]) @ mixing
            values = ((signal + rng.normal(size=signal.shape) + levels) * units).round(4)
            values[rng.random(values.shape) < missing] = np.nan
            arrays = [pa.array(REGIONS[region]), *(pa.array(column, from_pandas=True) for column in values.T)]
            out.write_table(pa.Table.from_arrays(arrays, schema=schema))
