"""What operators see of a running instance: its health, and the operations page."""
