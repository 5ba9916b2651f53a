"""Parsed blocks of rows: in memory, on disk or on a cluster."""
