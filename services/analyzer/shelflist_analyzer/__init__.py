"""Looks inside media files."""
