"""What a gateway does for other nodes, and asks of theirs."""
