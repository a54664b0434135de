"""Numba compilation, with a disk cache that is never stale and never on a shared disk.

Numba misses an edit to a callee in another file, and its cache is unsafe on NFS. So machine code
goes in the node's temporary folder, under a digest of all that the kernel's module imports.

No other module uses Numba's private names, so a new release of it can break only this one.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils as cgutils
from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator
from numba.core.registry import cpu_target
from numba.core.types import CompileResultWAP
from numba.extending import intrinsic

from ladderlab.base.environment import can_write_in, scratch_folder
from ladderlab.base.errors import InputError
from ladderlab.base.sources import text_digest

if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
    cause = "ladderlab's kernels are written for the compiler, and cannot run as plain Python"
    raise InputError(f"NUMBA_DISABLE_JIT is set, but {cause}; unset it")

Function = TypeVar("Function", bound=Callable[..., Any])


class _ByContent(InTreeCacheLocator):
    """The folder does not depend on where the source is, so copies of a project share it."""

    def get_cache_path(self) -> str:
        return str(_cache_root() / text_digest(Path(self._py_file)))


class _KeptByContent(CompileResultCacheImpl):
    _locator_classes = [_ByContent]  # noqa: RUF012 (as in the base class)


class _ForgivingCache(FunctionCache):
    """A cache only saves time, so one that is damaged or full must cost only time."""

    _impl_class = _KeptByContent

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code between runs."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _ForgivingCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a function that only kernels call, into the body of each caller."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))


def internal(function: Function) -> Function:
    """As `inlined`, without the entry point for Python, which can double the time to compile."""
    return _with_options(inlined(function), no_cpython_wrapper=True, no_cfunc_wrapper=True)


def borrowing(compiled: Function) -> Function:
    """Mark a kernel that makes and returns no array, so that it need not count references."""
    return _with_options(compiled, _nrt=False)


@intrinsic
def _prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, into all caches

    return numba.void(array, numba.intp), build


prefetch: Any = _prefetch
"""In a kernel, `prefetch(array, index)` starts to load an element. No index is out of bounds."""


def by_address(compiled: Any, *arguments: object) -> Any:
    """A kernel that returns nothing, as a value that another can call with arguments like these."""
    return CompileResultWAP(compiled.get_compile_result(numba.void(*map(numba.typeof, arguments))))


def target_processor() -> tuple[str, str]:
    """The LLVM triple and the features for which Numba compiles, and by which it keys its cache."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, features


def _with_options(compiled: Function, **options: bool) -> Function:
    compiled.targetoptions.update(options)  # type: ignore[attr-defined]
    return compiled


@cache
def _cache_root() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) if chosen and can_write_in(Path(chosen)) else scratch_folder() / "numba"
