"""The record inside each report: write it, read it, and work from it. docs/record.md gives the format."""
