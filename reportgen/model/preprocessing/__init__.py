"""From the values as read to the values that are decomposed."""
