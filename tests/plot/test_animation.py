import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor, ImageSequence

from ladderlab import Board
from ladderlab.plot.figures import animation

SMALL = Board(9, {2: 7, 8: 3}, {"capture": True})


def token_place(picture, seat):
    """Its middle, as fractions of the picture from the top left."""
    colour = ImageColor.getrgb(animation.TOKEN_COLOURS[seat])
    down, across = np.nonzero((np.asarray(picture) == colour).all(axis=2))
    return across.mean() / picture.width, down.mean() / picture.height


def test_a_race_shows_the_ladder_climbed_and_the_token_captured(tmp_path):
    columns = ["turn", "seat", "roll", "landed", "after", "jump", "captured", "won"]
    moves = [(1, 0, 2, 2, 7, 2, 0, False), (1, 1, 2, 2, 7, 2, 1, False)]
    rolls = pd.DataFrame(moves, columns=columns)
    rolls.attrs = {"seed": 1, "note": ""}
    animation.race(SMALL, {"kept_race": rolls}).save(tmp_path / "race.gif")
    with Image.open(tmp_path / "race.gif") as gif:
        pictures = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    heights = [token_place(picture, 0)[1] for picture in pictures[:5]]
    assert heights == sorted(set(heights), reverse=True)
    off_the_board = token_place(pictures[0], 1)
    assert token_place(pictures[-1], 0) == pytest.approx(off_the_board, abs=0.1)
    assert token_place(pictures[-1], 1) == pytest.approx(token_place(pictures[4], 0), abs=0.1)


def test_the_cloud_has_a_frame_for_each_turn(shipped, tables_of, tmp_path):
    board = shipped("milton-bradley")
    film = animation.cloud(board, tables_of(board))
    film.save(tmp_path / "cloud.gif")
    with Image.open(tmp_path / "cloud.gif") as gif:
        assert gif.n_frames == 101
        gif.seek(20)
        assert (np.asarray(gif.convert("RGB")) == film.palette[film.frames[20].indices]).all()


@pytest.mark.parametrize(
    "board", [Board(30, dict.fromkeys(range(20, 26), 12)), Board(1001, {5: 900})]
)
def test_a_race_that_cannot_be_shown_is_one_still_frame(board, tables_of, tmp_path):
    animation.race(board, tables_of(board)).save(tmp_path / "race.gif")
    with Image.open(tmp_path / "race.gif") as gif:
        assert gif.n_frames == 1
