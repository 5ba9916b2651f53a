"""What is learnt from a table and applied to a row. It needs no file and no report."""
