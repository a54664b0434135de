title: Quick
source: designed by ladderlab with seed 7
squares: 25
columns: 5
ladders: {4: 12}
snakes: {18: 9}
rules: {finish: overshoot}
