"""Results about the variables."""
