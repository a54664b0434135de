# PyRat's figures, in the form of plot/figures/registry.yaml.

plot_maze:
  folder: mazes/{maze}
  category: PyRat
  figures:
    maze:
      drawing: pyrat.figures:maze_figure
      tables: [summary]
      caption: The maze, with its cheese and both players at the start.
    regions:
      drawing: pyrat.figures:regions_figure
      tables: [starts]
      caption: For each cell on which the rat might start, who is sure to win.
    odds:
      drawing: pyrat.figures:odds_figure
      tables: [odds]
      caption: Where nobody is sure to win, the rat's chances if both players may choose their moves at random.
    forced_win:
      drawing: pyrat.figures:forced_win_figure
      tables: [forced_win]
      caption: A win that the other player cannot prevent, move by move.

plot_review:
  folder: mazes/{maze}
  category: PyRat
  figures:
    review:
      drawing: pyrat.figures:review_figure
      tables: [review]
      caption: A played game, with each move judged against the best one.

plot_growth:
  folder: mazes
  category: PyRat
  figures:
    growth:
      drawing: pyrat.figures:growth_figure
      tables: [growth]
      caption: How the work of solving a maze grows with its cheese.

plot_tournament:
  folder: tournaments/{tournament}
  category: PyRat
  figures:
    rates:
      drawing: pyrat.figures:tournament_figure
      tables: [standings, pairings]
      caption: How often each bot won, and how far that could be from its true strength.
