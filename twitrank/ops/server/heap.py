import ctypes
import os
import platform

_M_ARENA_MAX = -8  # from glibc's malloc.h


def use_one_heap() -> None:
    """In this process and its children. glibc keeps one for each thread, which adds a fifth to a server's memory."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        os.environ["MALLOC_ARENA_MAX"] = "1"
