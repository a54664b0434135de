squares: 20
columns: 5
ladders: {2: 9}
snakes: {}
rules: {finish: stay}
