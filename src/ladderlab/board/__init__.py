"""Boards and rules, their readers, and the move table that they compile to."""
