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
  v. random: the chance that best play beats a player who picks by chance
  v. greedy: the chance that it beats one who takes the most ground at once
  Decisions: how often in a game a player has two options or more
  Empty: the share of decisions that change the chance of winning by under 0.1%
  Races: how many were simulated for the figures marked ≈
  Nobody: the chance that nobody wins
  Leads: how often the lead changes hands
  Beyond their sum: what the two changes do together, less what each does alone

glossary:
  jump: A snake or a ladder. It has a start and an end.
  turn: One player's go. A game's length is counted in turns.
  roll: One throw. Minutes count rolls, so a missed turn takes no time and an extra roll does.
  round: One turn for each player.
  seat: A player's place in the order of play.
  policy: A way of choosing among the options that a game offers.
  mean: The average over all games.
  exact: Worked out from the rules, with no luck in it.
  simulated: Found by having the computer play many games, so slightly off by luck. It is marked ≈, and ± gives its 95% interval.
  95% interval: A range that holds the true figure 19 times in 20.
  standard error: How far luck usually moves a simulated figure.
  sweep: Trying every jump that could be added or removed, one at a time.
  brief: A wish list for a board, such as 15 minutes for four players.
  campaign: One analysis repeated over many boards or rules.
  claim: A number or statement that someone has published about these games.
