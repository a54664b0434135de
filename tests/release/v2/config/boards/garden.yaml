title: Garden
source: Invented for the tests
squares: 12
columns: 4
ladders: {2: 7, 3: 9}
snakes: {10: 3}
rules: {start: 1, finish: bounce, die: 4, chain_jumps: true}
