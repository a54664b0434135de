"""A board that is written inside another document, such as a file of claims."""

from ladderlab.base.errors import InputError
from ladderlab.formats.documents import Document
from ladderlab.formats.draft import Draft
from ladderlab.formats.readers.jump_lists import draft_with_jumps
from ladderlab.formats.readers.keys import outlines


def draft_from_document(document: Document) -> Draft:
    """Read a whole board, or a bare mapping or list of jumps. It is no file, so no half of one."""
    first, *others = outlines(document)
    if others:
        raise InputError(f"{document.source}: holds several boards; keep one")
    draft = draft_with_jumps(first).account()
    draft.has_both_kinds = True
    return draft
