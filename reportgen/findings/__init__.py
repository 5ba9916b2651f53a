"""Numbers -> what is worth saying. Every sentence comes from a rule, and none claims a cause."""
