"""The questions, put to exact and simulated answers alike: length, races and excitement."""
