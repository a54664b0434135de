"""Every table that a run publishes."""

from ladderlab.report import (
    board_listings,
    comparison_listings,
    excitement_listings,
    experiment_listings,
    sensitivity_listings,
    study_listings,
)
from ladderlab.report.listing import Listing
from ladderlab.report.results import Results

_OF_THE_RUN = (
    board_listings.boards,
    board_listings.simulations,
    board_listings.finishes,
    board_listings.sweeps,
    sensitivity_listings.sensitivity,
    board_listings.races,
    excitement_listings.excitement,
    study_listings.designs,
)
_OF_THE_LATER_STAGES = (
    study_listings.choices,
    study_listings.overview,
    study_listings.campaigns,
    experiment_listings.experiments,
    study_listings.verdicts,
    study_listings.claims,
)
_OF_A_BOARD = (
    board_listings.jumps,
    board_listings.confirmed_changes,
    sensitivity_listings.raced_changes,
    board_listings.players,
    excitement_listings.by_players,
    excitement_listings.exciting_changes,
)


def all_listings(results: Results) -> dict[str, Listing]:
    """By name, leaving out those with no rows."""
    listings = [make(results) for make in _OF_THE_RUN]
    listings += [listing for chapter in results.chapters for listing in chapter.listings]
    listings += [make(results) for make in _OF_THE_LATER_STAGES]
    listings += [make(results, board) for board in results.boards for make in _OF_A_BOARD]
    listings += [study_listings.against(results, name) for name in results.names("games", "skill")]
    listings.append(board_listings.races(results, of_tokens=True))
    for make in (board_listings.players, excitement_listings.by_players):
        listings += [make(results, board) for board in results.token_boards]
    campaigns = study_listings.campaigns(results).rows
    listings += [study_listings.campaign(results, row["campaign"]) for row in campaigns]
    experiments = results.names("campaigns", "effects")
    listings += [experiment_listings.effects(results, name) for name in experiments]
    listings += comparison_listings.comparisons(results)
    return {listing.name: listing for listing in listings if listing.rows}
