# What `snakemake --cores all` makes. docs/config.md describes every setting.

# Names in config/boards/, or paths to YAML, JSON, CSV, TSV, xlsx or text files.
boards:
  - {board: milton-bradley, games: 1e9}
  - milton-bradley-official
  - milton-bradley-47
  - board: store
    printouts: [a3, {forms: [square, counters], themes: carnival}, {forms: poster, themes: ink}]
  - boring
  - chaotic
  - goose
  - {board: ur, rules: {tokens: 3}} # with its own seven, best play takes minutes

# Games written in Python, in config/models/. These sizes take a second or two each.
models:
  - {model: pig, vary: {goal: [50]}} # to 100, as it is played, takes half a minute
  - {model: hog, vary: {goal: [40]}, parameters: {most_dice: 15}}
  - first-orchard
  - {model: candy-land, races: 500}

# To play a board under some of these: {board: store, rule_sets: [bounce, sixes]}
rule_sets:
  bounce: {finish: bounce}
  sixes: {enter_on: 6, extra_roll_on: 6, three_in_a_row: cancel}
  capture: {capture: true}

seed: 1
method: rolls # or multinomial, which plays up to 1e15 games in a moment
games: 1e7 # simulated games for each board that does not say otherwise
# precision: 0.01 # in place of `games`: the half-width of the mean's 95% interval, in turns
shard_games: 1e8 # raising `games` keeps every whole shard that is already played
kept_games: 100 # games stored move by move

max_players: 11
exact_states: 2e6 # players who meet are simulated beyond this; 1e7 solves four on the Goose
seconds_per_turn: 10 # for minutes of play; charged for each roll
sweep_excitement: [] # [lead_changes] finds the one jump that adds most, in about 20 s a board

# The other stages, by name in the folder of the same name, or by path. Empty a list to skip one.
briefs: [boring, chaotic, family, exciting]
design_maps: [] # [frontier, trade_off] maps what the designer can reach, in about 15 s each
mazes: [4x3-3-cheeses, 15x11-7-cheeses, symmetric-mud, saved-game]
tournaments: [shipped-bots] # PyRat bots against each other
choices: [efron] # boards with a choice of dice, or optional ladders
campaigns: [random-boards, snakes, milton-bradley-pairs]
claims: [literature, games]

# Boards or rule sets side by side; the first is the baseline.
comparisons:
  - name: house-rules
    boards: [milton-bradley-47, {board: milton-bradley-47, rule_sets: [bounce, sixes, capture]}]

figures:
  width: 5in # or a journal's column, such as 89mm
  font: DejaVu Sans
  formats: [png, pdf]
  # For a journal: style, greyscale, titles, footers and only. See docs/paper.md.

theme: classic # of the printed boards: a name in config/themes/, or a path
