import pytest

from ladderlab.formats.locations import slug


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("साँप", "साँप"),
        ("सीप", "सीप"),
        ("साँप सीढ़ी!", "साँप-सीढ़ी"),
        ("บันไดงู", "บันไดงู"),
        ("cafe\u0301 / 2", "café-2"),
        ("I \u2764\ufe0f snakes", "I-snakes"),
        ("\u0301../..", "unnamed"),
    ],
)
def test_a_folder_name_keeps_marks_with_their_letters_and_nothing_else(name, folder):
    assert slug(name) == folder
