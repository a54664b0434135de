"""Pages to print and play: the board, its card of rules, counters and a spinner."""
