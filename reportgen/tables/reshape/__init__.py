"""Steps that change which rows and columns a table has."""
