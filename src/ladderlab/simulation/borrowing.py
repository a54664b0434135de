"""Compiled functions that use their caller's arrays without counting references to them."""

from ladderlab.compiled import Function


def borrowing(compiled: Function) -> Function:
    """Mark a kernel that makes and returns no array. Counting would cost a lock for each array."""
    compiled.targetoptions["_nrt"] = False  # type: ignore[attr-defined]
    return compiled
