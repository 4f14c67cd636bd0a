"""Finds intros and outros by comparing the audio of a season's episodes."""
