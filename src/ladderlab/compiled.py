"""Numba compilation, with a disk cache that is never stale and never on a shared disk.

Numba misses an edit to a callee in another file, and its cache is unsafe on NFS. So machine code
goes in the node's temporary folder, under a digest of every module in the kernel's package.
"""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code between runs."""
    folder = str(_cache_root() / _digest(Path(inspect.getfile(function)).parent))
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder  # type: ignore[attr-defined]
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


def inlined(function: Function) -> Function:
    """Compile a function that only kernels call, into the body of each caller."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))


def internal(function: Function) -> Function:
    """As `inlined`, without the entry point for Python, which can double the time to compile."""
    return _with_options(inlined(function), no_cpython_wrapper=True, no_cfunc_wrapper=True)


def borrowing(compiled: Function) -> Function:
    """Mark a kernel that makes and returns no array, so that it need not count references."""
    return _with_options(compiled, _nrt=False)


def _with_options(compiled: Function, **options: bool) -> Function:
    compiled.targetoptions.update(options)  # type: ignore[attr-defined]
    return compiled


@cache
def _digest(package: Path) -> str:
    sources = [Path(__file__), *sorted(package.rglob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


@cache
def _cache_root() -> Path:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen)
    user = os.getuid() if hasattr(os, "getuid") else 0
    root = Path(tempfile.gettempdir()) / f"ladderlab-numba-{user}"
    root.mkdir(mode=0o700, exist_ok=True)
    # The cache holds code, so a folder that another user made first cannot be trusted.
    return root if root.lstat().st_uid == user else Path(tempfile.mkdtemp(prefix="ladderlab-"))
