"""Every table that a run publishes, in the order in which the paper defines their macros."""

from ladderlab.report import board_listings as boards
from ladderlab.report import campaign_listings as campaigns
from ladderlab.report import study_listings as studies
from ladderlab.report.listing import Listing
from ladderlab.report.results import Results

_ALONE = boards.boards, boards.simulations, boards.finishes, boards.sweeps, boards.sensitivity
_OF_CHANGES = boards.jumps, boards.confirmed_changes, boards.raced_changes
_OF_RACES = boards.players, boards.excitement_by_players


def all_listings(results: Results) -> dict[str, Listing]:
    """By name, leaving out those with no rows."""
    sizes = campaigns.campaigns(results)
    of_a_board = *_OF_CHANGES, *_OF_RACES, boards.exciting_changes
    listings = [
        *(make(results) for make in _ALONE),
        boards.races(results),
        boards.excitement(results),
        studies.designs(results),
        *(listing for chapter in results.chapters for listing in chapter.listings),
        studies.choices(results),
        studies.overview(results),
        sizes,
        campaigns.experiments(results),
        studies.verdicts(results),
        studies.claims(results),
        *(make(results, board) for board in results.boards for make in of_a_board),
        *(studies.against(results, name) for name in results.names("games", "skill")),
        boards.races(results, of_tokens=True),
        *(make(results, board) for make in _OF_RACES for board in results.token_boards),
        *(campaigns.campaign(results, row["campaign"]) for row in sizes.rows),
        *(campaigns.effects(results, name) for name in results.names("campaigns", "effects")),
        *studies.comparisons(results),
    ]
    return {listing.name: listing for listing in listings if listing.rows}
