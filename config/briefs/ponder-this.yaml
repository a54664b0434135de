# IBM's Ponder This puzzle of February 2020: ten jumps that make the mean 66.978705 turns.
# https://research.ibm.com/haifa/ponderthis/solutions/February2020.html
title: Ponder This, February 2020
squares: 100
rules: {finish: stay}
targets: {mean: 66.978705}
tolerances: {mean: 1e-6}
ladders: 5
snakes: 5
span_rows: true
chains: 8 # many short chains hit a point sooner than a few long ones
iterations: 2e6
