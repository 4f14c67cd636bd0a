"""Facts, orders and subjects: frozen structs, with no I/O."""
