"""Schedules, departures, renewals and the upkeep of the cache."""
