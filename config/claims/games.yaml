# Published numbers about other race games. docs/claims.md describes every key.
sources:
  - source: Rusin, and Scheffer, on Candy Land
    address: http://www.lscheffer.com/CandyLand.htm
    model: candy-land
    claims:
      - {id: candy-mean, claim: Mean length, quantity: mean, published: 39.2}
      - id: candy-fraction
        claim: Mean length as a fraction
        quantity: mean_fraction
        published: 85100195894905694643910808669611193138178322815421121785149337089628722771551370036291180702134592105978444355274796416728813090502234082713012105143335237058223704797492635000525593595263/2173080537717717179828093958428497620958740477680447849390518719676720484473817661353157677132194901659005721111507530070237798581304539064518217727998877873988212783989568261314165080690
      - {id: candy-minimum, claim: Shortest game, quantity: minimum, published: 4}
      - {id: candy-median, claim: Median length, quantity: median, published: 32}
      - id: candy-mode
        claim: Most common length
        quantity: mode
        published: 17
        note: The published value is the lower of two peaks.
      - {id: candy-17, claim: Chance of a game of 17 turns, quantity: "chance_of_length(17, 17)", published: 0.023}
      - id: candy-150
        claim: About 1 game in 200 is unfinished after 150 turns
        quantity: chance_of_at_least(151)
        published: 1 in 200

  - source: Attributed to Humpherys, Brigham Young University, on Hi Ho! Cherry-O
    model: hi-ho-cherry-o
    claims:
      - {id: cherry-mean, claim: Mean length, quantity: mean, published: 15.8}
      - {id: cherry-minimum, claim: Shortest game, quantity: minimum, published: 3}
      - {id: cherry-25, claim: A quarter of games are over, quantity: quantile(25), published: 7}
      - {id: cherry-median, claim: Median length, quantity: median, published: 12}
      - {id: cherry-75, claim: Three quarters of games are over, quantity: quantile(75), published: 21}
      - {id: cherry-95, claim: 95% of games are over, quantity: quantile(95), published: 40}

  - source: bdevoghel (2021), results for UCLouvain's course project LSINF2275
    address: https://github.com/bdevoghel/LSINF2275-2021-Decision-Making-Project
    claims:
      - id: uclouvain-no-traps-circle
        claim: Least mean with no traps, finishing exactly
        model: {name: forked-board, layout: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], circle: true}
        quantity: mean
        published: "7.2566"
      - id: uclouvain-no-traps-overshoot
        claim: Least mean with no traps, overshooting
        model: {name: forked-board, layout: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], circle: false}
        quantity: mean
        published: "6.6674"
      - id: uclouvain-all-penalty-circle
        claim: Least mean with all penalties, finishing exactly
        model: {name: forked-board, layout: [0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0], circle: true}
        quantity: mean
        published: "17.0000"
      - id: uclouvain-all-penalty-overshoot
        claim: Least mean with all penalties, overshooting
        model: {name: forked-board, layout: [0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0], circle: false}
        quantity: mean
        published: "17.0000"
      - id: uclouvain-all-prison-circle
        claim: Least mean with all prisons, finishing exactly
        model: {name: forked-board, layout: [0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0], circle: true}
        quantity: mean
        published: "11.8868"
      - id: uclouvain-all-prison-overshoot
        claim: Least mean with all prisons, overshooting
        model: {name: forked-board, layout: [0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0], circle: false}
        quantity: mean
        published: "11.5443"
      - id: uclouvain-all-gamble-circle
        claim: Least mean with all gambles, finishing exactly
        model: {name: forked-board, layout: [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0], circle: true}
        quantity: mean
        published: "5.0638"
      - id: uclouvain-all-gamble-overshoot
        claim: Least mean with all gambles, overshooting
        model: {name: forked-board, layout: [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0], circle: false}
        quantity: mean
        published: "4.9167"
      - id: uclouvain-all-restart-circle
        claim: Least mean with all restarts, finishing exactly
        model: {name: forked-board, layout: [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0], circle: true}
        quantity: mean
        published: "17.0000"
      - id: uclouvain-all-restart-overshoot
        claim: Least mean with all restarts, overshooting
        model: {name: forked-board, layout: [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0], circle: false}
        quantity: mean
        published: "17.0000"
      - id: uclouvain-mixed-a-circle
        claim: Least mean with three traps, finishing exactly
        model: {name: forked-board, layout: [0, 0, 0, 0, 0, 0, 0, 4, 1, 0, 0, 0, 2, 0, 0], circle: true}
        quantity: mean
        published: "11.1152"
      - id: uclouvain-mixed-a-overshoot
        claim: Least mean with three traps, overshooting
        model: {name: forked-board, layout: [0, 0, 0, 0, 0, 0, 0, 4, 1, 0, 0, 0, 2, 0, 0], circle: false}
        quantity: mean
        published: "10.5871"
      - id: uclouvain-mixed-b-circle
        claim: Least mean with ten traps, finishing exactly
        model: {name: forked-board, layout: [0, 4, 1, 4, 2, 0, 3, 0, 1, 0, 3, 2, 1, 4, 0], circle: true}
        quantity: mean
        published: "7.4885"
      - id: uclouvain-mixed-b-overshoot
        claim: Least mean with ten traps, overshooting
        model: {name: forked-board, layout: [0, 4, 1, 4, 2, 0, 3, 0, 1, 0, 3, 2, 1, 4, 0], circle: false}
        quantity: mean
        published: "7.2446"

  - source: Neller and Presser (2004), Optimal Play of the Dice Game Pig, UMAP Journal 25(1)
    model: {name: piglet, goal: 2}
    claims:
      - {id: piglet-first, claim: The first player's chance in Piglet, quantity: first_seat_wins(2), published: 4/7}
