bots: [search, nearest]
mazes: 2
nodes: 50
