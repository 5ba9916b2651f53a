"""Bytes -> a draft: the column names, and parts that can be read apart."""
