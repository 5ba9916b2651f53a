"""What the cells and columns mean. Only this package guesses."""
