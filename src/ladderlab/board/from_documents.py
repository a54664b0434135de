"""A board that is written inside another document, such as a file of claims."""

from ladderlab.board.draft import Draft
from ladderlab.board.readers.jump_lists import draft_with_jumps
from ladderlab.board.readers.keys import outlines
from ladderlab.errors import InputError
from ladderlab.reading.documents import Document


def draft_from_document(document: Document) -> Draft:
    """Read a whole board, or a bare mapping or list of jumps. It is no file, so no half of one."""
    first, *others = outlines(document)
    if others:
        raise InputError(f"{document.source}: holds several boards; keep one")
    draft = draft_with_jumps(first).account()
    draft.has_both_kinds = True
    return draft
