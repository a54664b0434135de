"""A board as it is drawn, in figures and on printed pages alike."""
