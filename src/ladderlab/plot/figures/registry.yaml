# Every figure, under the rule that draws it. registry.py says what each key means.

plot_board:
  folder: "{board}"
  tables_in: boards/{board}
  category: Boards
  figures:
    board:
      drawing: plot.figures.occupancy:board_picture
      tables: [exact]
      place: boards/picture
      order: 0
      paper: The board {title}.
    cumulative:
      drawing: plot.figures.lengths:cumulative
      tables: [exact, lengths]
      place: boards/lengths
      order: 2
      caption: The share of games that are over by each turn.
    rule_comparison:
      drawing: plot.figures.lengths:rule_comparison
      tables: [rule_comparison]
      place: boards/more
      order: 2
      caption: How the mean length would change with another way to finish, or another spinner.
    occupancy:
      drawing: plot.figures.occupancy:occupancy
      tables: [exact, occupancy]
      place: boards/more
      order: 2
      caption: Where a token is likely to be after the first few turns. Darker is likelier.
    matrix:
      drawing: plot.figures.matrix:matrix
      tables: [exact, transitions]
      place: boards/more
      order: 4
      caption: The chance of going from each square to each other in one turn.
    matrix_excerpts:
      drawing: plot.figures.matrix:matrix_excerpts
      tables: [exact, transitions, occupancy]
      place: boards/more
      order: 4
      caption: Parts of that matrix, close up.
    states:
      drawing: plot.figures.chain:states
      tables: [exact]
      place: boards/more
      order: 4
      caption: Each place where a turn can begin, with the chance of each move from it.
      on_request: true
    sweep_map:
      drawing: plot.figures.jumps:sweep_map
      tables: [exact, sweep]
      place: sweep/map
      paper: The effect of every jump that could be added.
      caption: What adding each possible snake or ladder would do to the mean length.
    removals:
      drawing: plot.figures.jumps:removals
      tables: [exact, sweep]
      place: sweep/removals
      caption: What taking away each snake or ladder would do to the mean length.
    moved_ends:
      drawing: plot.figures.jumps:moved_ends
      tables: [exact, moved_ends]
      place: sweep/more
      caption: What moving either end of a snake or ladder would do to the mean length.
    loaded_die:
      drawing: plot.figures.jumps:loaded_die
      tables: [exact, die_faces, loaded_dice]
      place: sweep/more
      caption: How the length follows the weight of each face, and the quickest and slowest dice found.
    lengths:
      drawing: plot.figures.lengths:lengths
      tables: [exact, lengths, simulation, simulated_lengths]
      place: boards/lengths
      order: 1
      paper: The length of a game.
      caption: The chance that one player finishes on each turn, worked out exactly and checked by play.
    jump_uses:
      drawing: plot.figures.jumps:jump_uses
      tables: [exact, jumps, simulation, simulated_jumps]
      place: boards/more
      order: 1
      caption: How often each snake and ladder is taken in one game.
    convergence:
      drawing: plot.figures.lengths:convergence
      tables: [convergence]
      place: boards/more
      order: 3
      caption: The more games are played, the closer their average comes to the exact answer.
    minutes:
      drawing: plot.figures.players:minutes
      tables: [exact, players]
      place: players/time
      caption: How long a game lasts for each number of players, at the pace given in the footer.
    players:
      drawing: plot.figures.players:players
      tables: [exact, players]
      place: players/time
      caption: More players need fewer rounds, because one of them gets lucky, but more turns in all.
    seats:
      drawing: plot.figures.players:seats
      tables: [exact, players, seats]
      place: players/more
      caption: How much it helps to move early.
    race_lengths:
      drawing: plot.figures.players:race_lengths
      tables: [exact, players, race_lengths]
      place: players/more
      caption: How many rounds pass until someone wins, and until everyone is home.
    pair_wins:
      drawing: plot.figures.players:pair_wins
      tables: [exact, players, pair_wins]
      place: players/more
      caption: Find your square along the bottom and your opponent's up the side. The colour is your chance, if you are to move.
    winning_chance:
      drawing: plot.figures.players:winning_chance
      tables: [winning_chance]
      place: excitement/race
      caption: One race, turn by turn. Above is the first player's chance of winning, and below where both tokens stood.
    cloud:
      drawing: plot.figures.animation:cloud
      tables: [exact, occupancy]
      animated: true
    race:
      drawing: plot.figures.animation:race
      tables: [kept_race]
      animated: true

plot_tokens:
  folder: "{token_board}"
  tables_in: boards/{token_board}
  category: Boards
  figures:
    board:
      drawing: plot.figures.occupancy:board_picture
      tables: [players]
    minutes:
      drawing: plot.figures.players:minutes
      tables: [players]
    seats:
      drawing: plot.figures.players:seats
      tables: [players, seats]
    rounds:
      drawing: plot.figures.players:race_lengths
      tables: [players, race_lengths]
      caption: How many rounds pass until someone wins.

plot_comparison:
  folder: ""
  category: Overview
  figures:
    comparison:
      drawing: plot.figures.comparison:comparison
      tables: [summary]
      place: boards/all
      of_every_board: [lengths]
      caption: How likely each length of game is on each board. A long tail to the right means that some games drag on.
    one_roll:
      drawing: plot.figures.matrix:one_roll
      tables: [examples]
      place: method/examples
      caption: One roll from one square. Each face has the same chance, and a jump passes its chance on.
    matrix_rows:
      drawing: plot.figures.matrix:matrix_rows
      tables: [examples]
      place: method/examples
      caption: Each row of the matrix lists where one roll can lead from one square.

plot_side_by_side:
  folder: comparisons/{comparison}
  category: Comparisons
  figures:
    overlaid:
      drawing: plot.figures.comparison:overlaid
      tables: [differences, lengths]
      caption: The lengths of the games on one chart, and the chance that each ends before the baseline's.

plot_design:
  folder: designs/{brief}
  category: Designs
  figures:
    boards:
      drawing: plot.figures.designs:boards_figure
      tables: [candidates, goals, lengths]
      caption: The best few boards that the search found for this brief.
    search:
      drawing: plot.figures.designs:search_figure
      tables: [candidates, traces]
      caption: How the search closed in on the brief. The loss is how far a board is from what was asked, and each chain is a separate attempt.

plot_frontier:
  folder: designs
  category: Designs
  figures:
    frontier:
      drawing: plot.figures.designs:frontier_figure
      tables: [frontier]
      of_every_board: [exact]
      caption: The pairs of mean and standard deviation that a board can be made to have.

plot_trade_off:
  folder: designs
  category: Designs
  figures:
    trade_off:
      drawing: plot.figures.designs:trade_off_figure
      tables: [trade_off]
      of_every_board: [excitement]
      caption: How many changes of lead a tidy board can have, for each length of game.

plot_choices:
  folder: choices/{choice}
  category: A choice of dice
  figures:
    policy:
      drawing: plot.figures.choices:policy_figure
      tables: [policy]
      caption: Which choice is best on each square.
    race_chances:
      drawing: plot.figures.choices:chances_figure
      tables: [race]
      caption: The chance that the player to move wins, when both choose as well as they can.
    race_changes:
      drawing: plot.figures.choices:changes_figure
      tables: [race]
      caption: Where the best choice against an opponent differs from the best choice alone.
    checks:
      drawing: plot.figures.choices:checks_figure
      tables: [checks]
      caption: The exact figures against games that were played with those choices.

plot_model:
  folder: games/{model}
  category: Luck and skill
  figures:
    best_policy:
      drawing: plot.figures.games:best_policy
      tables: [policy]
      caption: The best option in each state of the game.

plot_overview:
  folder: ""
  category: Luck and skill
  figures:
    luck_and_skill:
      drawing: plot.figures.games:luck_and_skill
      tables: [overview]
      place: skill/all
      paper: Luck against skill.
      caption: How often the best play beats a careless opponent, and how many choices a game asks for.

plot_campaign:
  folder: campaigns/{campaign}
  category: Campaigns
  figures:
    lengths:
      drawing: plot.figures.campaigns:lengths
      tables: [overview, sample]
      caption: How the mean length varies over the campaign's boards.
    outcomes:
      drawing: plot.figures.campaigns:outcomes
      tables: [overview]
      caption: The share of the campaign's boards that always, sometimes or never end.
    climb:
      drawing: plot.figures.campaigns:climb
      tables: [overview, sample]
      caption: Whether boards whose ladders outweigh their snakes play faster.

plot_effects:
  folder: campaigns/{experiment}
  category: Campaigns
  figures:
    effects:
      drawing: plot.figures.campaigns:effects
      tables: [effects]
      place: experiments/effects
      paper: Effects and interactions.
      caption: What each change does to the game. A line that crosses the upright one may be luck.
    cells:
      drawing: plot.figures.campaigns:cells
      tables: [cells]
      place: experiments/effects
      paper: The mean of each cell.
      caption: The average over the random boards of each combination.

plot_pairs:
  folder: campaigns/{pair_campaign}
  category: Campaigns
  figures:
    pairs:
      drawing: plot.figures.campaigns:strongest_pairs
      tables: [pairs]
      caption: What two changes do together, against the sum of what each does alone.
    crowding:
      drawing: plot.figures.campaigns:crowding
      tables: [crowding]
      caption: What happens when two ladders start close together.
