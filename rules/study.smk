# Read and check the config and the boards, and name what every stage uses.

import sys

from ladderlab.workflow.job import describe
from ladderlab.workflow.locations import PIPELINE
from ladderlab.workflow.study import Study, one_of, plain_errors
from ladderlab.workflow.tickets import Tickets

ticket = Tickets(read_only=not workflow.is_main_process)
with plain_errors():
    study = Study(workflow.config_settings.configfiles, workflow.config_settings.config, ticket)
settings = study.config

# The shell command of every rule. Paths are filled in late, so that moving a project changes no
# rule's code, and the job goes by a pipe, as it can outgrow an argument.
PYTHON, SCRIPTS = sys.executable, str(PIPELINE / "scripts")
RUN_SCRIPT = (
    "printf %s {params.job:q} | NUMBA_NUM_THREADS={threads} {PYTHON:q} -P {SCRIPTS:q}/{rule}.py"
    " 2>&1 | tee {log:q} >&2"
)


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
