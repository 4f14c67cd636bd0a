"""Giving memory back to the system."""

import ctypes
import gc

GLIBC = ctypes.CDLL(None) if hasattr(ctypes.CDLL(None), "malloc_trim") else None


def release_memory() -> None:
    gc.collect()
    if GLIBC:  # Other allocators need no asking.
        GLIBC.malloc_trim(0)
