"""A board and its rules, as data."""
