# Every pair of changes to one board: about twelve million here.
pairs: {board: milton-bradley, keep: 1000}
