# What the report says to a newcomer.

# Under any table that has a column with this heading.
headings:
  Mean: the average
  SD: standard deviation, or how far a game usually strays from the mean
  Least: the shortest possible game
  Mode: the commonest length
  Median: half of games end by this turn
  90%: nine games in ten end by this turn
  Ends alone: the share of games that a player alone ever finishes
  Nobody wins: the chance of a draw, with every player stuck
  Seconds: the time allowed for each roll
  z: the gap between played and exact, in standard errors; within 3 either way is ordinary luck
  p: the chance of a mismatch this large by luck alone
  Stay: a roll that is too high leaves the token where it is
  Overshoot: a roll that is too high wins
  Bounce: a roll that is too high counts back from the end
  Best spinner: the highest number on the spinner, which starts at 1
  First seat: the chance that the player who moves first wins
  Last seat: the chance that the player who moves last wins
  Lead changes: how often the other player goes ahead, looking after each round
  Favourites: how often the player who is likelier to win changes
  Suspense: how far the chances of winning could swing on each turn, added up
  Surprise: how far they do swing, added up
  Comeback: the chance that the winner was last at half time
  Waiting: the share of turns lost to a roll that is too high to finish with
  Beyond their sum: what the two changes do together, less what each does alone

# Under any figure with this name; "folder/name" is for one stage's figure alone.
figures:
  comparison: How likely each length of game is on each board. A long tail to the right means that some games drag on.
  lengths: The chance that one player finishes on each turn, worked out exactly and checked by play.
  cumulative: The share of games that are over by each turn.
  jump_uses: How often each snake and ladder is taken in one game.
  occupancy: Where a token is likely to be after the first few turns. Darker is likelier.
  rule_comparison: How the mean length would change with another way to finish, or another spinner.
  matrix: The chance of going from each square to each other in one turn.
  matrix_excerpts: Parts of that matrix, close up.
  sweep_map: What adding each possible snake or ladder would do to the mean length.
  moved_ends: What moving either end of a snake or ladder would do to the mean length.
  loaded_die: How the length follows the weight of each face, and the quickest and slowest dice found.
  overlaid: The lengths of the games on one chart, and the chance that each ends before the baseline's.
  removals: What taking away each snake or ladder would do to the mean length.
  players: More players need fewer rounds, because one of them gets lucky, but more turns in all.
  minutes: How long a game lasts for each number of players, at the pace given in the footer.
  seats: How much it helps to move early.
  race_lengths: How many rounds pass until someone wins, and until everyone is home.
  pair_wins: Find your square along the bottom and your opponent's up the side. The colour is your chance, if you are to move.
  winning_chance: One race, turn by turn. Above is the first player's chance of winning, and below where both tokens stood.
  trade_off: How many changes of lead a tidy board can have, for each length of game.
  boards: The best few boards that the search found for this brief.
  search: How the search closed in on the brief. The loss is how far a board is from what was asked, and each chain is a separate attempt.
  frontier: The pairs of mean and standard deviation that a board can be made to have.
  maze: The maze, with its cheese and both players at the start.
  regions: For each cell on which the rat might start, who is sure to win.
  odds: Where nobody is sure to win, the rat's chances if both players may choose their moves at random.
  rates: How often each bot won, and how far that could be from its true strength.
  forced_win: A win that the other player cannot prevent, move by move.
  review: A played game, with each move judged against the best one.
  growth: How the work of solving a maze grows with its cheese.
  policy: Which choice is best on each square.
  race_chances: The chance that the player to move wins, when both choose as well as they can.
  race_changes: Where the best choice against an opponent differs from the best choice alone.
  checks: The exact figures against games that were played with those choices.
  convergence: The more games are played, the closer their average comes to the exact answer.
  campaigns/effects: What each change does to the game. A line that crosses the upright one may be luck.
  campaigns/cells: The average over the random boards of each combination.
  campaigns/lengths: How the mean length varies over the campaign's boards.
  outcomes: The share of the campaign's boards that always, sometimes or never end.
  climb: Whether boards whose ladders outweigh their snakes play faster.
  pairs: What two changes do together, against the sum of what each does alone.
  crowding: What happens when two ladders start close together.
  one_roll: One roll from one square. Each face has the same chance, and a jump passes its chance on.
  matrix_rows: Each row of the matrix lists where one roll can lead from one square.

glossary:
  jump: A snake or a ladder. It has a start and an end.
  turn: One player's go. A game's length is counted in turns.
  roll: One throw. Minutes count rolls, so a missed turn takes no time and an extra roll does.
  round: One turn for each player.
  seat: A player's place in the order of play.
  mean: The average over all games.
  exact: Worked out from the rules, with no luck in it.
  simulated: Found by having the computer play many games, so slightly off by luck. It is marked ≈, and ± gives its 95% interval.
  95% interval: A range that holds the true figure 19 times in 20.
  standard error: How far luck usually moves a simulated figure.
  sweep: Trying every jump that could be added or removed, one at a time.
  brief: A wish list for a board, such as 15 minutes for four players.
  campaign: One analysis repeated over many boards or rules.
  claim: A number or statement that someone has published about these games.
