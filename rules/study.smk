# Read and check the config and the boards, and name what every stage uses.

from ladderlab.workflow.job import command, describe
from ladderlab.workflow.locations import PIPELINE
from ladderlab.workflow.study import Study, one_of, plain_errors
from ladderlab.workflow.tickets import Tickets

ticket = Tickets(read_only=not workflow.is_main_process)
with plain_errors():
    study = Study(workflow.config_settings.configfiles, workflow.config_settings.config, ticket)
settings = study.config
RUN_SCRIPT = command(PIPELINE / "scripts")


wildcard_constraints:
    board=one_of(study.names),


def board_file(wildcards):
    return study.board_file(wildcards.board)


def board_tables(*tables):
    """The paths of some tables of one board."""
    return [f"results/boards/{{board}}/{table}.parquet" for table in tables]


def for_every_board(*paths):
    return expand(paths, board=study.names)


def doubling(amount):
    """Memory or time that doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)
