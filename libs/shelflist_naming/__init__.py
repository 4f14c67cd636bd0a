"""Path → meaning: pure functions, with no I/O."""
