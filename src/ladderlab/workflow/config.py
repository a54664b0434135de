"""The pipeline's settings, and how their layers combine."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, field_serializer, model_validator

from ladderlab.analysis.measures import MEASURES
from ladderlab.base.errors import InputError
from ladderlab.base.fields import Keyword, Listed, Schema, Text, Whole, shown, suggestion
from ladderlab.boards.paths import MAX_POSITIONS
from ladderlab.boards.rules import Rules
from ladderlab.formats.documents import Document, read_document
from ladderlab.formats.locations import slug
from ladderlab.formats.readers.choice import checked_shape
from ladderlab.game.games import POLICIES
from ladderlab.plot.printing.forms import Form, Measures
from ladderlab.simulation.limits import (
    DEFAULT_EXACT_STATES,
    DEFAULT_STREAM,
    LATEST_STREAM,
    MAX_EXACT_STATES,
    MAX_GAMES,
    MAX_TURN_CAP,
    Method,
)

STUDY_KEYS = (
    "models",
    "comparisons",
    "briefs",
    "design_maps",
    "mazes",
    "tournaments",
    "choices",
    "campaigns",
    "claims",
    "printouts",
)
"""Stages of the shipped study, which are off once a user's settings name their own boards."""
FIGURE_FORMATS = ("png", "svg", "pdf")
"""In the order in which a browser can best show them."""
MAX_COMPARED = 20
_BOTH_SIZES = "it takes the place of 'games'; keep one of the two"
_OWN_KINDS = {
    **dict.fromkeys((".csv", ".tsv", ".parquet"), "table"),
    **dict.fromkeys((".png", ".jpg", ".jpeg"), "image"),
    ".pdf": "pdf",
}
_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72.27}


def _inches(value: Any) -> float:
    match = re.fullmatch(r"(\d+\.?\d*) *(in|cm|mm|pt)?", str(value).strip().lower())
    width = float(match[1]) * _INCHES[match[2] or "in"] if match else 0
    if not 2.5 <= width <= 20:
        raise InputError(f"a width of {shown(value)}; give 2.5 to 20 inches, as 3.5in or 89mm")
    return round(width, 3)


def _rule_changes(changes: dict[Any, Any]) -> dict[Any, Any]:
    Rules.parse(changes)
    return changes


def _plain(value: Any) -> Any:
    """A Snakefile's config may hold any object, which no receipt could record."""
    try:
        json.dumps(value)
    except (TypeError, ValueError):
        fix = "give a number, text, or a list or mapping of them"
        raise InputError(f"{shown(value)} cannot be a parameter; {fix}") from None
    return value


def _known(kind: str, known: Sequence[str], name: object) -> object:
    if name not in known:
        raise InputError(f"no {kind} {shown(name)}; {suggestion(name, known)}")
    return name


Measure = Annotated[str, BeforeValidator(partial(_known, "measure", MEASURES)), Keyword]
DesignMap = Literal["frontier", "trade_off"]
Games = Annotated[Whole, Field(ge=0, le=MAX_GAMES)]
Precision = Annotated[float, Field(gt=0)]
RuleChanges = Annotated[dict[Any, Any], AfterValidator(_rule_changes)]
Plain = Annotated[Any, AfterValidator(_plain)]
Names = Annotated[tuple[Text, ...], Listed]
Races = Annotated[Whole, Field(ge=1, le=10**9)]
ExactStates = Annotated[Whole, Field(ge=0, le=MAX_EXACT_STATES)]
BoardPolicy = Annotated[str, BeforeValidator(partial(_known, "policy", POLICIES)), Keyword]


class Printouts(Measures):
    """One item of `printouts`: each of its forms in each of its themes, for each of its boards."""

    forms: Annotated[tuple[Annotated[Form, Keyword], ...], Listed, Field(min_length=1)] = ("a4",)
    themes: Names = ()
    boards: Names = ()

    @model_validator(mode="before")
    @classmethod
    def _bare_form(cls, data: Any) -> Any:
        return {"forms": data} if isinstance(data, str) else data


class BoardEntry(Schema):
    """One item of `boards`: a name or path, with whatever is to differ from the file."""

    board: Annotated[Names, Field(min_length=1)]
    """One file, or several to join."""
    shape: Annotated[Text, AfterValidator(checked_shape)] | None = None
    name: Text = ""
    games: Games | None = None
    precision: Precision | None = None
    squares: Whole | None = None
    rules: RuleChanges = Field(default_factory=dict)
    rule_sets: Names = ()
    policies: Annotated[tuple[BoardPolicy, ...], Listed] = ()
    """One for each seat, and the last for any that are left. A board file never runs code."""
    printouts: Annotated[tuple[Printouts, ...], Listed] = ()

    @field_serializer("board")
    def _one_file_alone(self, files: tuple[str, ...]) -> str | list[str]:
        return list(files) if files[1:] else files[0]

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"board": data} if isinstance(data, str | int | list) else data

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if self.games is not None and self.precision:
            raise InputError(_BOTH_SIZES, ("precision",))
        return self


class ModelEntry(Schema):
    """One item of `models`: a Python file, and what to call its `game` with."""

    model: Annotated[Text, Field(min_length=1)]
    name: Text = ""
    parameters: dict[Text, Plain] = Field(default_factory=dict)
    vary: dict[Text, Annotated[tuple[Plain, ...], Listed]] = Field(default_factory=dict)
    policies: Names = ()
    exact_states: ExactStates | None = None
    races: Races | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"model": data} if isinstance(data, str | int) else data


class Comparison(Schema):
    """One item of `comparisons`. The first board is the baseline."""

    name: Annotated[Text, Field(min_length=1)]
    boards: Annotated[tuple[BoardEntry, ...], Listed]
    players: Annotated[Whole, Field(ge=1, le=30)] = 2


class FigureSettings(Schema):
    width: Annotated[float, BeforeValidator(_inches)] = 5.0
    font: Text = "DejaVu Sans"
    formats: Annotated[
        tuple[Annotated[Literal["png", "pdf", "svg"], Keyword], ...], Listed, Field(min_length=1)
    ] = ("png", "pdf")
    style: Text = ""
    greyscale: bool = False
    titles: bool = True
    footers: bool = True
    only: Annotated[tuple[Annotated[Text, Keyword], ...], Listed] | None = None
    boards: Names | None = None


class OwnResult(Schema):
    """One item of `publish`: a table or a figure that a user's own rule makes."""

    file: Annotated[Names, Field(min_length=1)]
    """One file; or for a figure, an image for the report and a PDF for the paper."""
    title: Annotated[Text, Field(min_length=1)]
    caption: Text = ""
    name: Text = ""

    @model_validator(mode="after")
    def _known_files(self) -> Self:
        kinds = sorted(_OWN_KINDS.get(Path(file).suffix.lower(), "") for file in self.file)
        if kinds not in (["table"], ["image"], ["image", "pdf"]):
            fix = "give a .csv, .tsv or .parquet, or a .png or .jpg with or without its .pdf"
            raise InputError(f"cannot publish {' with '.join(self.file)}; {fix}", ("file",))
        if any(set(file) & set("{}") for file in self.file):
            raise InputError("a wildcard cannot be filled in here; name one file", ("file",))
        return self

    def as_setting(self) -> dict[str, Any]:
        """Its words, a name that is safe in a path, and its file of each kind or None."""
        files = {_OWN_KINDS[Path(file).suffix.lower()]: file for file in self.file}
        words = self.model_dump(include={"title", "caption"})
        name = slug(self.name or Path(self.file[0]).stem)
        return {"name": name, **words, **dict.fromkeys(_OWN_KINDS.values()), **files}


def _named_apart(results: tuple[OwnResult, ...]) -> tuple[OwnResult, ...]:
    names = [result.as_setting()["name"].casefold() for result in results]
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"two results are called '{name}'; give one a 'name'", (index,))
    return results


class Config(Schema):
    """Every setting, with its default. `docs/config.md` says what each is for."""

    boards: Annotated[tuple[BoardEntry, ...], Listed] = ()
    models: Annotated[tuple[ModelEntry, ...], Listed] = ()
    rule_sets: dict[Text, RuleChanges] = Field(default_factory=dict)
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 1

    games: Games = 10**7
    precision: Precision | None = None
    shard_games: Annotated[Games, Field(ge=1)] = 10**8
    shards_per_job: Annotated[Whole, Field(ge=1)] | None = None
    turn_cap: Annotated[Whole, Field(ge=1, le=MAX_TURN_CAP)] | None = None
    method: Annotated[Method, Keyword] = "rolls"
    stream: Annotated[Whole, Field(ge=1, le=LATEST_STREAM)] = DEFAULT_STREAM
    kept_games: Annotated[Whole, Field(ge=0, le=100_000)] = 100

    fractions: bool = False
    largest_spinner: Annotated[Whole, Field(ge=2, le=200)] = 40
    die_loading: Annotated[float, Field(gt=0, lt=1)] = 0.5
    sweep_races: Annotated[Literal["striking", "all"], Keyword] = "striking"
    max_players: Annotated[Whole, Field(ge=1, le=30)] = 11
    races: Races = 50_000
    exact_states: ExactStates = DEFAULT_EXACT_STATES
    solve_positions: Annotated[Whole, Field(ge=0, le=MAX_POSITIONS)] = 2 * 10**8
    shard_races: Races | None = None
    excitement_players: Annotated[Whole, Field(ge=2, le=30)] = 4
    excitement_races: Annotated[Whole, Field(ge=0, le=10**7)] = 10_000
    sweep_excitement: Annotated[tuple[Measure, ...], Listed] = ()
    seconds_per_turn: Annotated[float, Field(gt=0)] = 10.0

    briefs: Names = ()
    design_maps: Annotated[tuple[Annotated[DesignMap, Keyword], ...], Listed] = ()
    mazes: Names = ()
    tournaments: Names = ()
    choices: Names = ()
    campaigns: Names = ()
    claims: Names = ()
    comparisons: Annotated[tuple[Comparison, ...], Listed] = ()
    figures: FigureSettings = Field(default_factory=FigureSettings)
    theme: Annotated[Text, Field(min_length=1)] = "classic"
    printouts: Annotated[tuple[Printouts, ...], Listed] = ()
    publish: Annotated[tuple[OwnResult, ...], Listed, AfterValidator(_named_apart)] = ()
    extra: Annotated[None, BeforeValidator(lambda _: None)] = None
    """The user's own, for their rules. It is neither checked nor kept."""


def check_override(path: Path) -> None:
    """Check a `--configfile`, which must also suit Snakemake's stricter reader."""
    document = read_document(path)
    with document.blamed():
        if document.data is None:
            raise InputError("this holds no settings; add one, or leave the file out")
        Config.parse(document.data)
    try:
        text = path.read_text("utf-8")
        if not text.startswith("{"):  # JSON may have tabs
            yaml.compose(text, yaml.BaseLoader)
    except (UnicodeError, yaml.YAMLError):
        fix = "save it as UTF-8, and indent it with plain spaces"
        raise InputError(f"{path}: Snakemake cannot read this file; {fix}") from None


def combine(base: Document, overrides: Sequence[Document]) -> tuple[Config, dict[str, Document]]:
    """Check each layer and stack them, later over earlier. Also give the source of each key."""
    values: dict[str, Any] = {}
    sources: dict[str, Document] = {}
    unsized = {"games": None, "precision": None}
    for document in (base, *overrides):
        with document.blamed():
            layer = Config.parse(document.data)
            if layer.precision and "games" in layer.model_fields_set:
                raise InputError(_BOTH_SIZES, ("precision",))
        given = {key: getattr(layer, key) for key in layer.model_fields_set}
        if "boards" in given:
            values = {
                k: v for k, v in values.items() if k not in STUDY_KEYS or sources[k] is not base
            }
        if "games" in given or layer.precision:  # either replaces both, wherever they were set
            values = {key: value for key, value in values.items() if key not in unsized}
            if "boards" in values:
                values["boards"] = [entry.model_copy(update=unsized) for entry in values["boards"]]
        values |= {key: _merged(values.get(key), value) for key, value in given.items()}
        sources |= dict.fromkeys(given, document)
    return Config.parse(values), sources


def _merged(earlier: Any, later: Any) -> Any:
    """Mappings merge by key, and everything else replaces."""
    if isinstance(earlier, FigureSettings):
        return earlier.model_copy(update=later.model_dump(exclude_unset=True))
    return {**earlier, **later} if isinstance(earlier, Mapping) else later
