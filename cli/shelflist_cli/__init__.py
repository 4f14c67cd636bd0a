"""The `shelflist` command, and the supervisor behind `up`."""
