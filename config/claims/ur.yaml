# The Royal Game of Ur, solved. Add `ur` to `claims`: Masters takes 9 GB, and the three half an hour.
sources:
  - source: Olieslagers, game_of_ur
    address: https://github.com/JeroenOlieslagers/game_of_ur
    claims:
      - id: ur-first
        claim: The first player's chance in Finkel's Ur
        board: ur
        quantity: first_seat_wins(2)
        published: 0.515404732509
        tolerance: 1e-8
      - {id: ur-positions, claim: Positions of Finkel's Ur, board: ur, quantity: positions, published: 137892016}
      - id: ur-blitz-first
        claim: The first player's chance in Blitz
        board: ur-blitz
        quantity: first_seat_wins(2)
        published: 0.504052555093
        tolerance: 1e-8
      - {id: ur-blitz-positions, claim: Positions of Blitz, board: ur-blitz, quantity: positions, published: 41254034}
      - id: ur-masters-first
        claim: The first player's chance in Masters
        board: ur-masters
        quantity: first_seat_wins(2)
        published: 0.504809002027
        tolerance: 1e-8
      - {id: ur-masters-positions, claim: Positions of Masters, board: ur-masters, quantity: positions, published: 500981472}
