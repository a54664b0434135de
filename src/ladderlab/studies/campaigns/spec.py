"""What a campaign file may say. `docs/campaigns.md` describes each key."""

import math
from dataclasses import fields, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ladderlab.analysis.measures import MEASURES, NEED_CHANCES
from ladderlab.base.errors import InputError
from ladderlab.base.fields import (
    Keyword,
    Listed,
    Schema,
    Text,
    Whole,
    known_keys,
    listed,
    shown,
    suggestion,
    word,
)
from ladderlab.boards.rules import RULE_NAMES, Natural, Rules
from ladderlab.formats.documents import Document, read_document
from ladderlab.formats.readers.choice import checked_shape
from ladderlab.simulation.limits import DEFAULT_STREAM, LATEST_STREAM, MAX_GAMES, Method
from ladderlab.studies.campaigns.generator import (
    MAX_BOARDS,
    Cell,
    EachOnce,
    Factors,
    Generator,
    Positive,
)
from ladderlab.studies.campaigns.work import Work

MAX_COMBINATIONS = 10_000
MAX_ROLLED_GAMES = 10**12
MAX_RACES_BESIDE = 10**9
"""Of a campaign by the multinomial method, whose number of games was not meant for races."""
RESPONSES = {
    "mean_rounds": "mean rounds",
    "mean_turns": "mean turns of all players",
    "mean": "mean turns",
    "mean_if_finished": "mean turns of the games that end",
    "mean_rolls": "mean rolls",
    "std": "standard deviation of turns",
    "minimum": "fewest turns",
    "median": "median turns",
    "p90": "90th percentile of turns",
    "win_probability": "chance to finish",
    "first_seat_wins": "first seat's chance",
    "simulated_mean": "simulated mean rounds",
    "lead_changes": "lead changes",
    "favourite_changes": "changes of favourite",
    "suspense": "suspense",
    "surprise": "surprise",
    "comeback": "chance of a comeback",
    "waiting_share": "share of turns lost to an overshoot",
}
"""The columns of the dataset on which an experiment can measure effects, with their words."""

Seed = Annotated[Natural, Field(lt=2**63)]


def _known_response(name: str) -> str:
    if name not in RESPONSES:
        raise InputError(f"unknown response {shown(name)}; {suggestion(name, RESPONSES)}")
    return name


class BoardSource(Schema):
    folder: Text = ""
    file: Text = ""
    generate: Generator | None = None
    vary: Factors | None = None
    squares: Whole | None = None
    shape: Annotated[Text, AfterValidator(checked_shape)] | None = None
    repair: bool = False

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.folder, self.file, self.generate))) != 1:
            raise InputError("give exactly one of 'folder', 'file' and 'generate'")
        if self.vary is not None:
            self._check_factors(self.vary)
        for cell in self.cells():
            try:
                cell.generator.check_room()
            except InputError as error:
                if cell.levels:
                    raise InputError(f"with {cell}, {error}", ("vary",)) from None
                raise InputError(str(error), ("generate", *error.key)) from None
        return self

    def _check_factors(self, vary: Factors) -> None:
        if not self.generate:
            raise InputError("only generated boards can be varied; give 'generate'", ("vary",))
        if not vary.levels:
            raise InputError("nothing is varied; list levels, such as snakes: [4, 8]", ("vary",))
        if vary.size > MAX_COMBINATIONS or vary.size * self.generate.count > MAX_BOARDS:
            limits = f"{MAX_COMBINATIONS:,} cells or {MAX_BOARDS:,} boards"
            raise InputError(f"over the limit of {limits}; use fewer levels or boards", ("vary",))
        own = next(vary.cells(self.generate)).generator
        if vary.length and own.ladder_length and own.snake_length:
            problem = "'ladder_length' and 'snake_length' leave it nothing to change"
            raise InputError(f"{problem}; remove one of the three", ("vary", "length"))

    def cells(self) -> list[Cell]:
        """Each combination of levels. An unvaried generator is one cell, and files are none."""
        return list((self.vary or Factors()).cells(self.generate)) if self.generate else []


class Pairs(Schema):
    board: Text
    keep: Annotated[Positive, Field(le=10**6)] = 1000


class Campaign(Schema):
    title: Text = ""
    boards: BoardSource | None = None
    pairs: Pairs | None = None
    rules: dict[Any, Any] = Field(default_factory=dict)
    players: Annotated[
        tuple[Annotated[Positive, Field(le=100)], ...], Listed, Field(min_length=1), EachOnce
    ] = (1,)
    policies: Annotated[
        tuple[Annotated[Literal["best", "reply", "greedy", "random"], Keyword], ...], Listed
    ] = ()
    games: Annotated[Natural, Field(le=MAX_GAMES)] = 0
    method: Annotated[Method, Keyword] = "rolls"
    stream: Annotated[Positive, Field(le=LATEST_STREAM)] = DEFAULT_STREAM
    sweep: bool = False
    excitement: bool | None = None
    seed: Seed = 1
    game_seeds: Annotated[tuple[Seed, ...], Listed, Field(min_length=1)] = ()
    response: Annotated[Text, Keyword, AfterValidator(_known_response)] = "mean_rounds"
    turn_cap: Annotated[Positive, Field(le=10**9)] | None = None
    exact_states: Annotated[Natural, Field(le=10**12)] | None = None
    batch_boards: Positive | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.boards) == bool(self.pairs):
            raise InputError("give exactly one of 'boards' and 'pairs'")
        try:
            grid = self.rule_grid()
        except InputError as error:
            raise InputError(str(error), ("rules", *error.key)) from None
        unused = self.model_fields_set & {"players", "games", "sweep", "batch_boards"}
        unused |= self.model_fields_set & {"excitement", "policies"}
        if self.pairs and (unused or len(grid) > 1):
            key = min(unused, default="rules")
            raise InputError("pairs are solved for one player and one rule set; remove it", (key,))
        self._check_games()
        self._check_excitement()
        self._check_experiment(len(grid))
        return self

    def _check_games(self) -> None:
        if self.games > MAX_ROLLED_GAMES and self.method == "rolls":
            fix = "ask for fewer, or set 'method: multinomial'"
            raise InputError(f"over the limit of {MAX_ROLLED_GAMES:,} games; {fix}", ("games",))
        if self.games > MAX_RACES_BESIDE and self.method != "rolls" and max(self.players) > 1:
            problem = "races are played roll by roll, whatever the method"
            fix = f"ask for at most {MAX_RACES_BESIDE:,} games, or set 'players: 1'"
            raise InputError(f"{problem}; {fix}", ("games",))

    def _check_excitement(self) -> None:
        if self.excitement and max(self.players) == 1:
            raise InputError("one player has no race; set 'players: 2'", ("excitement",))
        if self.excitement and max(self.players) > 2 and not self.games:
            problem = "more than two players' excitement is simulated"
            raise InputError(f"{problem}; set 'games', or remove it", ("excitement",))
        counted = self.excitement and min(self.players) > 1 and self.response not in NEED_CHANCES
        solved = self.players == (2,) and self.excitement is not False
        if self.response in MEASURES and not (counted or solved):
            fix = "set 'players: 2' and 'excitement: true', or pick another"
            raise InputError(f"some rows will have no '{self.response}'; {fix}", ("response",))

    def _check_experiment(self, rule_sets: int) -> None:
        if self.game_seeds and not self.games:
            raise InputError("no games are played; set 'games', or remove it", ("game_seeds",))
        if len(set(self.game_seeds)) < len(self.game_seeds):
            raise InputError("a seed is given twice; keep one", ("game_seeds",))
        if "response" in self.model_fields_set and not self.factors:
            raise InputError("only 'vary' measures effects; add it, or remove this", ("response",))
        if self.response == "simulated_mean" and not self.games:
            raise InputError("no games are played; set 'games', or pick another", ("response",))
        copies = max(len(self.game_seeds), self.factors.size if self.factors else 1)
        if copies * rule_sets * len(self.players) > MAX_COMBINATIONS:
            raise InputError(f"over the limit of {MAX_COMBINATIONS:,} combinations; list fewer")

    @property
    def factors(self) -> Factors | None:
        return self.boards.vary if self.boards else None

    def work(self) -> Work:
        own_seeds = self.game_seeds or ((self.seed,) if self.factors else ())
        settings = self.model_dump(include={field.name for field in fields(Work)})
        return replace(Work(self.rule_grid(), **settings), game_seeds=own_seeds)

    def rule_grid(self) -> list[dict[str, Any]]:
        """Every combination of the listed rules, each as changes to a board's own."""
        axes = {k: listed(v) or [None] for k, v in known_keys(self.rules, RULE_NAMES).items()}
        if "dice" in axes:
            raise InputError("a campaign cannot offer a choice of dice; use 'die'", ("dice",))
        if math.prod(map(len, axes.values())) * len(self.players) > MAX_COMBINATIONS:
            raise InputError(f"over the limit of {MAX_COMBINATIONS:,} combinations; list fewer")
        grid = [_checked(dict(zip(axes, row, strict=True))) for row in product(*axes.values())]
        return list({repr(changes): changes for changes in grid}.values())


def _checked(changes: dict[str, Any]) -> dict[str, Any]:
    """Changes to rules as plain values. Doubles and throws may count on each board's own die."""
    by_board: dict[str, Any] = {}
    if "die" not in changes and word(changes.get("extra_roll_on")) == "doubles":
        by_board["extra_roll_on"] = "doubles"
    if "die" not in changes and "throws" in changes:
        by_board["throws"] = changes["throws"]
    rules = Rules.parse({name: changes[name] for name in changes if name not in by_board})
    unwritten: dict[str, Any] = {
        "meeting": rules.meeting,
        "throws": {},
        "ladder_chance": 1,
        "optional_ladders": False,
        "starts": [],
        **{name: getattr(rules, name) for name in ("tokens", "stack", "entry")},
    }
    plain = unwritten | rules.as_dict() | by_board
    return {name: plain[name] for name in RULE_NAMES if name in changes}


def read_campaign(path: Path) -> tuple[Campaign, Document]:
    """The campaign, and its document for blaming later errors on."""
    document = read_document(path)
    with document.blamed():
        return Campaign.parse(document.data), document
