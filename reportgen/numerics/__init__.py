"""Sums, ranks and seeded samples, with no knowledge of tables or reports."""
