# What format version 2 stored: games, races, matches and a campaign's rows.
boards:
  - {board: garden, games: 2500}
  - {board: bare.csv, name: coin, squares: 16, rules: {die: 2, meeting: swap}}
seed: 7
stream: 2
method: rolls
games: 2e3
shard_games: 1000
turn_cap: 10000
kept_games: 3
largest_spinner: 3
max_players: 3
races: 300
shard_races: 200
excitement_races: 100
briefs: [quick]
tournaments: [pair]
campaigns: [few]
figures: {formats: [png], only: [lengths]}
theme: plain
