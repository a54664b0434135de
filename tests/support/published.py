"""What the tests of publishing run the workflow on."""

from ladderlab import Board

TITLE = '50% <b>off</b> & $x_1$ {"é"}'
FORMULA = "=1+1 </script> 蛇 \\end"
SALE = Board(12, {2: 7, 10: 4})
CONFIG = """
boards: [sale, stuck]
games: 2000
races: 100
max_players: 4
seconds_per_turn: 7
largest_spinner: 3
figures: {width: 89mm, formats: [pdf]}
"""
ADDRESS = "https://example.org/box"
CLAIMS = f"""
sources:
  - source: The lid
    address: "javascript:alert(1)"
    board: sale
    claims:
      - {{id: ladders, claim: There is one ladder, quantity: ladders, published: 1}}
  - source: The box
    address: {ADDRESS}
    board: sale
    claims:
      - {{id: snakes, claim: There are three snakes, quantity: snakes, published: 3}}
"""
