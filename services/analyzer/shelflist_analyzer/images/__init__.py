"""Covers taken out of media files, and the BlurHash of every image."""
