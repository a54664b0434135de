"""The names of the measures of excitement. Briefs and campaigns read them without NumPy."""

IN_WORDS = {
    "lead_changes": "Lead changes",
    "favourite_changes": "Changes of favourite",
    "suspense": "Suspense",
    "surprise": "Surprise",
    "comeback": "Winner last at half time",
    "waiting_share": "Turns lost to an overshoot",
}
MEASURES = tuple(IN_WORDS)
SHARES = ("comeback", "waiting_share")
NEED_CHANCES = ("favourite_changes", "suspense", "surprise")
"""These rest on exact winning chances, so no simulation gives them."""
MAX_STATES, MAX_MEETING_STATES = 1200, 500
"""A token's states in an exact race of two. Either takes some seconds."""
QUICK_SQUARES = 200
"""Up to here the exact figures take a fraction of a second, so they are given unasked."""
