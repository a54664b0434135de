"""One small reader for each shape of board file. `choice` picks among them."""
