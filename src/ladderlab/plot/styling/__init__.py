"""What every figure shares: its style, colours, fonts and words, and how it is saved."""
