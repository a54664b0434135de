"""The study that a config asks for, read and checked before the first job."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import suggestion
from ladderlab.base.sources import local_files
from ladderlab.boards.model import Board
from ladderlab.boards.paths import most_players
from ladderlab.boards.stages import check_choices_fit
from ladderlab.boards.track import as_written
from ladderlab.design.brief import read_study_brief
from ladderlab.formats.documents import Document, read_document
from ladderlab.formats.files import BOARD_SUFFIXES, read_board
from ladderlab.formats.locations import PIPELINE, PROJECT, find_file, slug
from ladderlab.plot.figures.registry import LEAVES
from ladderlab.workflow import store
from ladderlab.workflow.campaigns import plan_campaigns
from ladderlab.workflow.claims import gather_claims
from ladderlab.workflow.config import MAX_COMPARED, BoardEntry, Config, Names, combine
from ladderlab.workflow.games import GamePlan, plan_board, plan_models
from ladderlab.workflow.old_results import FIRST_STREAM, folders_by_key, is_uncut
from ladderlab.workflow.pictures import FigurePlan, PrintPlan
from ladderlab.workflow.precision import games_for

CONFIG = Path("config/config.yaml")
DOCUMENTS = (".yaml", ".yml", ".json")


class ComparisonPlan(NamedTuple):
    boards: dict[str, dict[str, Any] | None]
    """By name, the baseline first. A designed board is not known yet."""
    race: dict[str, Any]

    @property
    def designed(self) -> list[str]:
        return [name for name, board in self.boards.items() if board is None]


class Study:
    """Everything that the rules need from users' files. No job reads those files again."""

    def __init__(self, overrides: Sequence[Document] = ()) -> None:
        self.has_own_config = (PROJECT.get() / CONFIG).exists()
        self.files = [(PROJECT.get() if self.has_own_config else PIPELINE) / CONFIG]
        """Every file that was read."""
        self.config, self._sources = combine(read_document(self.files[0]), overrides)
        self._read_stages()
        self.printing = PrintPlan(
            self.config.theme, self._source("theme"), self.find_and_note, self.files.append
        )
        self._read_boards()
        self._read_models()
        self._read_comparisons()
        self.printing.add(self.config.printouts, self.drawn, self._source("printouts"), "printouts")
        self.figures = FigurePlan(
            self.config.figures, self._source("figures"), self.drawn, self.find_and_note
        )
        self.own_files = {
            file: self._source("publish").place(("publish", index, "file"))
            for index, result in enumerate(self.config.publish)
            for file in result.file
        }
        """The user's files to be published, each with its place in the config."""
        self._check_job_count()
        self._other_folders = folders_by_key(
            {key(name) for name in self.known_boards() for key in (self.store_key, self.race_key)}
        )
        self._usable_files: dict[Path, list[Path]] = {}
        self._names_by_key: dict[str, str] = {}
        self._games_by_name: dict[str, dict[str, Any]] = {}
        del self._sources  # they hold `extra`, which need not survive a trip to a cluster

    def _source(self, key: str) -> Document:
        return self._sources.get(key, Document("config", None))

    def _read_stages(self) -> None:
        pace = self.config.seconds_per_turn
        briefs = self.files_under("briefs")
        self.briefs = {name: read_study_brief(path, pace) for name, path in briefs.items()}
        self.leaves = {n: import_module(f"ladderlab.{n}.planning").Plan(self) for n in LEAVES}
        """Each leaf's part of the study."""
        self.campaigns, self.pair_campaigns = plan_campaigns(self.files_under("campaigns"))
        self.claims = gather_claims(self.files_under("claims").values(), self.find_and_note)
        for plan in (self.campaigns | self.pair_campaigns).values():
            self.files += plan.files

    def _read_boards(self) -> None:
        self.designed = {f"designed-{brief}": brief for brief in self.briefs}
        """The name under which each brief's best board goes through the pipeline."""
        self.boards: dict[str, Board] = {}
        self.tracks: dict[str, Any] = {}
        """Only the jobs that draw are given these, so a new track solves nothing again."""
        self.choice_boards: dict[str, Board] = {}
        """Boards on which the player picks, which have a stage of their own."""
        self._listed: dict[str, Board] = {}
        self.token_boards: dict[str, Board] = {}
        """Boards of several tokens, which are raced under policies."""
        self.policies: dict[str, tuple[str, ...]] = {}
        """Those that each board's entry names."""
        self.played: dict[str, GamePlan] = {}
        """Every game that is played under policies: the boards with choices, and the models."""
        self.games = dict.fromkeys(self.designed, self.config.games)
        self.precisions: dict[str, float | None] = dict.fromkeys(
            self.designed, self.config.precision
        )
        """For each board, the precision that decides its games, if one does."""
        for index, entry in enumerate(self.config.boards):
            before = set(self.games)
            self._add_boards(entry, "boards", index)
            added = [name for name in self.boards | self.token_boards if name not in before]
            key = ("boards", index, "printouts")
            self.printing.add(entry.printouts, added, self._source("boards"), *key)
        for index, name in enumerate(self.config.choices):
            self._add_boards(BoardEntry.parse(name), "choices", index)
        self.names = [*self.boards, *self.designed]
        """Every board that gets the whole analysis."""
        self.drawn = [*self.names, *self.token_boards]
        for name, board in self.choice_boards.items():
            with Document(f"board '{name}'", None).blamed():
                check_choices_fit(board)

    def _read_models(self) -> None:
        taken = set(map(str.casefold, self.games))
        for index, entry in enumerate(self.config.models):
            path = self._find("models", index, entry.model, "models", (".py",))
            with self._sources["models"].blamed("models", index):
                for name, plan in plan_models(entry, path, self.config):
                    if name.casefold() in taken:
                        raise InputError(f"two games are called '{name}'; give one another 'name'")
                    taken.add(name.casefold())
                    self.played[name] = plan
                self.files += sorted(local_files(path) - {path})

    def asked_of(self, name: str, but: Sequence[str] = ()) -> dict[str, Any]:
        """A brief's settings, less those that a job does not use."""
        brief = self.briefs[name]
        raced = any(goal.quantity.of_all_players for goal in brief.goals)
        unused = but if raced else (*but, "players", "seconds_per_turn")
        return {key: value for key, value in brief.as_dict().items() if key not in unused}

    def pace_of(self, name: str) -> float:
        """A board's seconds for each roll: its brief's if it is designed, or else the config's."""
        owner = self.briefs[self.designed[name]] if name in self.designed else self.config
        return owner.seconds_per_turn

    def design_file(self, name: str) -> str:
        """Where the search leaves a designed board."""
        return f"results/designs/{self.designed[name]}/board.json"

    def board(self, name: str) -> Board:
        """A board of the config, or a designed one as its search left it."""
        if name in self.designed:
            return Board.from_dict(json.loads(Path(self.design_file(name)).read_bytes()))
        return self.boards.get(name) or self.token_boards[name]

    @property
    def shard_settings(self) -> dict[str, Any]:
        config = self.config
        return store.shard_settings(config.seed, config.turn_cap, config.method, config.shard_games)

    @property
    def race_settings(self) -> dict[str, Any]:
        return self.race_settings_of("")

    def race_settings_of(self, name: str, stream: int | None = None) -> dict[str, Any]:
        """In the stored races of several tokens, greedy stands in for a policy that is solved."""
        config, board = self.config, self.token_boards.get(name)
        players = most_players(board, config.max_players) if board else config.max_players
        how = config.seed, config.turn_cap, stream or config.stream, players, config.shard_races
        if not board:
            return store.race_settings(*how)
        given = [each if each == "random" else "greedy" for each in self.policies[name] or ["best"]]
        return store.race_settings(*how) | {"policies": (given + given[-1:] * players)[:players]}

    def store_key(self, name: str) -> str:
        return store.store_key(self.board(name), self.shard_settings)

    def race_key(self, name: str) -> str:
        return store.store_key(self.board(name), self.race_settings_of(name))

    def known_boards(self) -> Iterator[str]:
        """The boards of the config, and then the designed ones that exist so far."""
        yield from self.boards | self.token_boards
        for name in self.designed:
            with suppress(OSError, ValueError):
                self.board(name)
                yield name

    def game_with_key(self, key: str) -> dict[str, Any]:
        """The board behind a folder in the store, without its title, which changes no game."""
        if (name := self.name_with_key(key)) not in self._games_by_name:
            self._games_by_name[name] = self.board(name).game()
        return self._games_by_name[name]

    def name_with_key(self, key: str) -> str:
        if key not in self._names_by_key:
            has_it = (n for n in self.known_boards() if key in (f.name for f in self._folders(n)))
            self._names_by_key[key] = next(has_it)
        return self._names_by_key[key]

    def _folders(self, name: str) -> list[Path]:
        own = store.STORE / self.store_key(name), self.race_folder(name)
        return [*own, *(other for folder in own for other in self._others(folder))]

    def _others(self, folder: Path) -> list[Path]:
        return [other for other in self._other_folders.get(folder.name, []) if other != folder]

    def played_files(self, name: str) -> list[Path]:
        """Every file in the store that holds this board's games or races, even if they are cut."""
        return [path for folder in self._folders(name) for path in store.shard_files_in(folder)]

    def _usable(self, folder: Path) -> list[Path]:
        """The files that hold the games of a folder's key, in it or wherever they lie."""
        if folder not in self._usable_files:
            others = (
                path for other in self._others(folder) for path in store.shard_files_in(other)
            )
            usable = others if self.config.turn_cap else filter(is_uncut, others)
            self._usable_files[folder] = list(usable)
        return [*store.shard_files_in(folder), *self._usable_files[folder]]

    def games_on(self, name: str) -> int:
        """The games that a designed board needs for a precision are known only after its search."""
        if name in self.designed and (precision := self.precisions[name]):
            with Document(f"board '{name}'", None).blamed():
                return games_for(self.board(name), precision, self.config.turn_cap)
        return self.games[name]

    def shard_files(self, name: str) -> list[str]:
        """The files that are to hold a board's games."""
        folder, games = store.STORE / self.store_key(name), self.games_on(name)
        sizes = self._sizes(games, self.shard_settings["shard_games"])
        return list(map(str, store.plan_files(folder, self._usable(folder), *sizes)))

    def race_folder(self, name: str) -> Path:
        return store.RACES / self.race_key(name)

    def race_files(self, name: str) -> list[str]:
        """The files that are to hold a board's races."""
        folder = self.race_folder(name)
        sizes = self._sizes(self.config.races, self.race_settings["shard_races"])
        return list(map(str, store.plan_files(folder, self._usable(folder), *sizes)))

    def stored_files(self) -> set[Path]:
        """Those in use. A board's other shards are too: a run with other `games` may want them."""
        files = {path for name in self.known_boards() for path in self.played_files(name)}
        if "stream" not in self.config.model_fields_set:
            files.update(*map(self._races_of_first_stream, self.known_boards()))
        files.update(*(game.layers for game in self.played.values()))
        plans: list[Any] = [*self.campaigns.values(), *self.leaves.values()]
        return files.union(*(plan.files_in_use for plan in plans))

    def _races_of_first_stream(self, name: str) -> list[Path]:
        """The files that adding `stream: 1` would take up again."""
        key = store.store_key(self.board(name), self.race_settings_of(name, FIRST_STREAM))
        folders = [store.RACES / key, *self._other_folders.get(key, [])]
        return [path for folder in folders for path in store.shard_files_in(folder)]

    def _sizes(self, games: int, shard_size: int) -> tuple[int, int, int]:
        """These two, and the shards in a job."""
        usual = store.usual_shards_per_job(games, shard_size)
        return games, shard_size, self.config.shards_per_job or usual

    def _check_job_count(self) -> None:
        work = [(name, n, "shard_games") for name, n in self.games.items()]
        settings = self.shard_settings | self.race_settings
        for name, games, size_setting in [*work, ("races", self.config.races, "shard_races")]:
            _, size, per_job = self._sizes(games, settings[size_setting])
            for setting, count, most, things in (
                (size_setting, games / size, store.MAX_SHARDS, "shards"),
                ("shards_per_job", games / size / per_job, store.MAX_JOBS, "jobs"),
            ):
                if count > most:
                    with self._source(setting).blamed(setting):
                        raise InputError(f"{name} would need over {most:,} {things}; raise it")

    def _find(self, key: str, index: int, name: str, folder: str, suffixes: Sequence[str]) -> Path:
        document = self._sources[key]
        with document.blamed(key, index):
            return self.find_and_note(name, folder, suffixes, Path(document.source).parent)

    def find_and_note(self, name: str, folder: str, suffixes: Sequence[str], near: Path) -> Path:
        self.files.append(find_file(name, folder, suffixes, near))
        return self.files[-1]

    def files_under(self, key: str, suffixes: Sequence[str] = DOCUMENTS) -> dict[str, Path]:
        """The files that a stage lists, by name."""
        files: dict[str, Path] = {}
        for index, name in enumerate(getattr(self.config, key)):
            path = self._find(key, index, name, key, suffixes)
            if slug(path.stem) in files:
                with self._sources[key].blamed(key, index):
                    raise InputError(f"two files are called '{slug(path.stem)}'; rename one")
            files[slug(path.stem)] = path
        return files

    def _entry_boards(self, entry: BoardEntry, key: str, index: int) -> list[tuple[str, Board]]:
        """The boards that an entry stands for, with their names."""
        paths = [self._find(key, index, name, "boards", BOARD_SUFFIXES) for name in entry.board]
        board = read_board(paths, squares=entry.squares, rules=entry.rules, shape=entry.shape)
        if "tokens" in entry.rules and board.title:  # which makes it another game than its file's
            count = board.rules.tokens
            board = replace(board, title=f"{board.title} ({count} token{'s' * (count > 1)})")
        name = slug(entry.name or "-".join(path.stem for path in paths))
        with self._sources[key].blamed(key, index):
            return list(self._variants(name, board, entry))

    def _read_comparisons(self) -> None:
        self.comparisons: dict[str, ComparisonPlan] = {}
        race = self.config.model_dump(include={"seconds_per_turn", "exact_states", "races", "seed"})
        for index, asked in enumerate(self.config.comparisons):
            found = [each for entry in asked.boards for each in self._compared(entry, index)]
            policies = {name: named[: asked.players] for name, _, named in found if named}
            with self._sources["comparisons"].blamed("comparisons", index):
                if slug(asked.name) in self.comparisons:
                    raise InputError(f"two comparisons are called '{asked.name}'; rename one")
                if not 2 <= len(found) <= MAX_COMPARED:
                    fix = f"list 2 to {MAX_COMPARED}, the baseline first"
                    raise InputError(f"it has {len(found)} boards; {fix}")
                plan = ComparisonPlan({}, race | {"policies": policies, "players": asked.players})
                for name, board, _ in found:
                    if name in plan.boards:
                        fix = "give one another 'name'"
                        raise InputError(f"two of its boards are called '{name}'; {fix}")
                    plan.boards[name] = replace(board, track="rows").as_dict() if board else None
                self.comparisons[slug(asked.name)] = plan

    def _compared(self, entry: BoardEntry, index: int) -> list[tuple[str, Board | None, Names]]:
        """With their policies. A bare name is the config's own board, if it has such a one."""
        name, *others = entry.board
        if name in self.games and not others and entry == BoardEntry.parse(name):
            return [(name, self._listed.get(name), self.policies.get(name, ()))]
        return [(*pair, entry.policies) for pair in self._entry_boards(entry, "comparisons", index)]

    def _add_boards(self, entry: BoardEntry, key: str, index: int) -> None:
        boards = self._entry_boards(entry, key, index)
        with self._sources[key].blamed(key, index):
            for name, variant in boards:
                if name.casefold() in map(str.casefold, self.games):
                    if (
                        key == "choices"
                        and (self.choice_boards | self.token_boards).get(name) == variant
                    ):
                        continue
                    raise InputError(f"two boards are called '{name}'; give one another 'name'")
                if key == "choices" and not (variant.rules.offers_choice or variant.several_tokens):
                    fix = "give it 'dice' or 'optional_ladders' under 'rules'"
                    raise InputError(f"{entry.board[0]} offers no choice; {fix}")
                self.tracks[name] = as_written(variant.track)
                variant = replace(variant, track="rows")
                with_one = self.choice_boards if variant.rules.offers_choice else self.boards
                (self.token_boards if variant.several_tokens else with_one)[name] = variant
                self._size_run(name, variant, entry)
                self._listed[name], self.policies[name] = variant, entry.policies
                if name not in self.boards:
                    self.played[name] = plan_board(variant, entry.policies, self.config)

    def _size_run(self, name: str, board: Board, entry: BoardEntry) -> None:
        own = entry.games is not None or entry.precision
        asked: BoardEntry | Config = entry if own else self.config
        self.precisions[name], self.games[name] = asked.precision, asked.games or 0
        if board.several_tokens:  # which has only races
            self.precisions[name] = None
        elif asked.precision:
            self.games[name] = games_for(board, asked.precision, self.config.turn_cap)

    def _variants(self, name: str, board: Board, entry: BoardEntry) -> Iterator[tuple[str, Board]]:
        """The board itself, or the board under each rule set that its entry lists."""
        if not entry.rule_sets:
            yield name, board
        for label in entry.rule_sets:
            if label not in (known := self.config.rule_sets):
                fix = suggestion(label, known) if known else "define it under 'rule_sets'"
                raise InputError(f"no rule set '{label}'; {fix}")
            try:
                variant = board.with_rules(**known[label])
            except InputError as error:
                raise InputError(f"under rule set '{label}', {error}") from None
            yield f"{name}-{slug(label)}", replace(variant, title=f"{board.title} ({label})")
