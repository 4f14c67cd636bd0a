"""One module per command: its docstring is the help, with `run` and perhaps `configure`."""
