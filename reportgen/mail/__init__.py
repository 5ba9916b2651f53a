"""A report as an email: compose it, and send it."""
