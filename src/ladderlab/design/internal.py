"""Compiled helpers of the search, which pass large tuples of arrays to each other."""

from ladderlab.compiled import Function, inlined


def internal(function: Function) -> Function:
    """As `inlined`, without the entry point for Python, which would double the time to compile."""
    compiled = inlined(function)
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled.targetoptions.update(options)  # type: ignore[attr-defined]
    return compiled
