"""Embedded mode: the private servers under a data directory, and the services' processes.

Every command imports this package, so it stays synchronous and light.
"""
