"""Files that people type, turned into checked values or one clear error."""
