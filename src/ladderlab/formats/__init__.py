"""People's files in, and clean files out."""
