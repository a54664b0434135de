"""What the pipeline needs around the mathematics: config, tickets and Parquet."""
