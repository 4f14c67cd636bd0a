"""Schedules, departures and the upkeep of the cache."""
