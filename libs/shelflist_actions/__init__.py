"""What operators do, from the command line or the API: check, append a fact, await its echo."""
