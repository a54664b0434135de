# Published solutions that take too long for the default run. Add `solved` to `claims` to check them.
sources:
  - source: Neller and Presser (2004), Optimal Play of the Dice Game Pig, UMAP Journal 25(1)
    model: {name: pig, goal: 100}
    claims:
      - {id: pig-first, claim: The first player's chance in Pig, quantity: first_seat_wins(2), published: 0.5306}
