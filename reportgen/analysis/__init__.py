"""Numbers only. `pipeline.analyse` runs the modules of this package in order."""
