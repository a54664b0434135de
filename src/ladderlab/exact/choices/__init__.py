"""Games in which the player picks."""
