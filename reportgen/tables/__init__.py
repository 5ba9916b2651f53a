"""A file or DataFrame -> typed blocks of rows, and each column's role."""
