"""The words with which a run begins and ends."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from ladderlab.boards.stages import left_out
from ladderlab.workflow.edited_files import SET_ASIDE, kept_aside
from ladderlab.workflow.precision import core_hours
from ladderlab.workflow.receipts import RESULTS, STORE, Job, each_path, package_versions
from ladderlab.workflow.store import ShardFile
from ladderlab.workflow.study import CONFIG, Study

REPORT, HEADLINES = RESULTS / "report.html", RESULTS / "headlines.txt"
_MAX_NAMED = 12


def opening(study: Study) -> Iterator[str]:
    if not study.has_own_config:
        yield f"There is no {CONFIG} in {Path.cwd()}, so this run starts from the shipped default."
    for name, plan in (study.campaigns | study.pair_campaigns).items():
        yield f"Campaign {name}: {plan}"
    for name, game in study.played.items():
        if game.solve and (left := sum(not path.exists() for path in game.layers)):
            size, largest = game.solve.size, max(map(game.solve.size.bytes_for, game.solve.files))
            work = f"{left} of {len(game.layers)} layers to solve, in {largest / 1e9:.1f} GB a job"
            yield f"Board {name}: {size.total:,} positions, {work}"
    for name, board in (study.choice_boards | study.token_boards).items():
        yield f"Board {name}: {left_out(board)}"
    for name, precision in study.precisions.items():
        if precision:
            yield f"Board {name}, to within {precision:g} turns: {_games_needed(study, name)}"


def _games_needed(study: Study, name: str) -> str:
    if name in study.designed:
        return "its games are fixed once it is designed"
    games, config = study.games[name], study.config
    if name in study.choice_boards:
        return f"{games:,} games, as far as its check of a few seconds allows"
    files = (Path(path) for path in study.shard_files(name))
    left = sum(
        file.games for path in files if not path.exists() and (file := ShardFile.named(path.name))
    )
    if not left:
        return f"{games:,} games{', all stored' if games else ', as none would end'}"
    hours = core_hours(study.boards[name], left, config.turn_cap, config.method)
    stored = f" ({games - left:,} stored)" * (left < games)
    cost = f"{hours:,.0f}" if hours >= 100 else f"{Decimal(f'{hours:.2g}'):f}"
    return f"{games:,} games{stored}, about {cost} core-hours"


def of_keeping(kept: Mapping[Path, Path]) -> Iterator[str]:
    """What to say of the latest file that was set aside."""
    if len(kept) <= _MAX_NAMED:
        yield f"warning: {kept_aside(*list(kept.items())[-1])}"
    elif len(kept) == _MAX_NAMED + 1:
        yield f"warning: so are more files, which are all kept in {SET_ASIDE}"


def of_staleness(jobs: Iterable[tuple[Job, str | None]]) -> Iterator[str]:
    """Snakemake can say only that the stamp is newer, so a dry run adds the reasons."""
    made_before = ((job, why) for job, why in jobs if why and not job.stored and job.receipt())
    lines = [f"  {job.name}: {why}" for job, why in made_before]
    if lines:
        yield "Where a receipt differs:"
        yield from _first_few(lines[::-1])


def of_versions(jobs: Iterable[Job]) -> Iterator[str]:
    now = package_versions()
    used = {pair for job in jobs if not job.stored for pair in job.receipt()["versions"].items()}
    if others := sorted(used - now.items()):
        named = ", ".join(f"{name} {version} (now {now.get(name)})" for name, version in others)
        yield f"Some results were made with {named}; --forceall makes them again."


def closing(jobs: Sequence[Job], unused: Sequence[Path], wanted: set[Path]) -> Iterator[str]:
    # After a run for some other target, the report may be old.
    has_report = any(REPORT in each_path(job.outputs) for job in jobs)
    if has_report:
        yield f"\n{HEADLINES.read_text('utf-8')}"
    if results := [path for path in unused if STORE not in path.parents]:
        yield "These are left from another config; `ladderlab prune --delete` removes them:"
        yield from _first_few(_by_subject(results, wanted))
        if stored := len(unused) - len(results):
            yield f"  and {stored:,} file{'s' * (stored > 1)} of games in {STORE}"
    yield f"Report: {REPORT.resolve()}" if has_report else f"Results: {RESULTS.resolve()}"


def _by_subject(leftovers: Iterable[Path], wanted: set[Path]) -> list[str]:
    """A line for each board or the like that is left over, with the folders that it is in."""
    in_use = {folder for path in wanted for folder in path.parents}
    places: dict[str, set[str]] = defaultdict(set)
    for path in leftovers:
        whole = next(part for part in [*reversed(path.parents), path] if part not in in_use)
        places[whole.name if whole.is_dir() else f"*{whole.suffix}"].add(str(whole))
    return [f"  {_some(sorted(paths))}" for paths in places.values()]


def _some(paths: list[str], most: int = 4) -> str:
    return ", ".join(paths[:most]) + (f" and {len(paths) - most} more" if paths[most:] else "")


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MAX_NAMED
    return lines[:_MAX_NAMED] + ([f"  and {more:,} more"] if more > 0 else [])
