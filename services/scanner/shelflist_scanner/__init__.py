"""Walks directories, and reports what changed in them."""
