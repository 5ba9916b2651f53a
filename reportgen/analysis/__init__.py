"""Numbers only. `pipeline` fits and scores; each other step takes its `Analysis` and gives a part of the results."""
