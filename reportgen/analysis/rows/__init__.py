"""Results about the rows."""
