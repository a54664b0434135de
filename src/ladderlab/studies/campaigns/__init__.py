"""Sweeps over many boards and rules, or over pairs of changes to one board."""
