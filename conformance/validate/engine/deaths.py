"""Tells a process that crashed on its input from one that the machine ended."""

import signal
import sys

_CRASHES = ("SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP", "SIGABRT")
_WINDOWS_ACCESS_VIOLATION = 0xC0000005


def is_crash(status: int | None) -> bool:
    if status == -signal.SIGABRT and _has_memory_cap():
        # C++ and Rust abort when an allocation fails.
        return False
    crashes = {-getattr(signal, name) for name in _CRASHES if hasattr(signal, name)}
    return status in crashes or status == _WINDOWS_ACCESS_VIOLATION


def cause_of(status: int | None) -> str:
    if status is None:
        return "cause unknown"
    return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"


def _has_memory_cap() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    caps = (resource.RLIMIT_AS, resource.RLIMIT_DATA)
    return any(resource.getrlimit(cap)[0] != resource.RLIM_INFINITY for cap in caps)
