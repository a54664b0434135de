"""The general theory of two-player games: attractors and maximin."""
