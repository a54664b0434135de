title: Quick (2)
source: designed by ladderlab with seed 7
squares: 25
columns: 5
ladders: {4: 12}
snakes: {17: 8}
rules: {finish: overshoot}
