"""The Markov chain of a board: moments, lengths, occupancy, races and the jump sweep."""
