"""Games played roll by roll: the kernels, shards and their merge."""
