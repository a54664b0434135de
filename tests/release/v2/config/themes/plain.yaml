# Black and white, for a photocopier: no greys, little toner, and squares to colour in.
font: DejaVu Serif
paper: white
ink: black
lines: black
squares: [white]
goal: black
special: white
card: white
counters: [white, black]
snakes: {look: spotted, colours: [white], markings: black, outline: black, tongue: black}
ladders: {look: rails, colours: [black], rungs: black, outline: white}
