"""Webhooks that rescan a folder."""
