title: Quick
squares: 25
columns: 5
rules: {finish: overshoot}
players: 2
seconds_per_turn: 8
targets: {mean: 9}
tolerances: {mean: 1}
weights: {mean: 2}
at_least: {std: 1}
at_most: {minutes_p90: 30}
minimise: std
ladders: [1, 2]
snakes: [1, 2]
jumps: [2, 4]
lengths: [3, 15]
span_rows: true
shared_ends: false
first_and_last: false
pinned: {4: 12}
forbidden: [13]
crossings: 2
chains: 1
iterations: 500
keep: 2
