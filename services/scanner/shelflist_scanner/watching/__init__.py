"""Scans that start because files changed."""
