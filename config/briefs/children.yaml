# Twelve minutes for three, with no crushing setback, and fair to every seat.
title: The long way home
squares: 60
columns: 10
track: winding
cards:
  chance:
    - {count: 2, move: 4, label: A tail wind}
    - {count: 4, move: -3, label: You dropped your hat}
    - {count: 2, move: -5, label: A wrong turning}
    - {count: 2, miss_turns: 1, label: A flat tyre}
    - {count: 3, roll_again: true, label: Downhill all the way}
place: [{count: 5, draw: chance}]
players: 3
seconds_per_turn: 10
targets: {minutes: 12}
tolerances: {minutes: 0.12}
at_most: {seat_gap: 0.01, worst_setback: 12, setbacks: 7}
ladders: [3, 5]
snakes: [4, 8]
ladder_length: [4, 25]
snake_length: [4, 12]
tidy: true
chains: 2
