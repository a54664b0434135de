"""What ladderlab takes from Snakemake and from other packages, held to short lists."""

import ast
import re
import sys
import tomllib
from importlib import metadata

from project import CHECKOUT

SOURCES = [*CHECKOUT.glob("src/**/*.py"), *CHECKOUT.glob("scripts/*.py")]
RULES = [CHECKOUT / "Snakefile", CHECKOUT / "workflow/Snakefile", *CHECKOUT.glob("rules/*.smk")]
INVOCATION = CHECKOUT / "src/ladderlab/workflow/wiring/invocation.py"
IMPORTED = {
    "snakemake.io.ancient",
    "snakemake.io.expand",
    "snakemake.io.report",
    "snakemake_interface_logger_plugins.base.LogHandlerBase",
    "snakemake_interface_logger_plugins.common.LogEvent",
}
READ_FROM_WORKFLOW = {
    *("config", "cores", "current_basedir", "modifier", "rules", "workdir_init"),
    *("dryrun", "executor_plugin", "is_main_process", "local_exec", "rerun_triggers", "touch"),
    *("config_settings", "deployment_settings", "output_settings", "remote_execution_settings"),
    *("resource_settings", "storage_settings", "workflow_settings"),
}


def imported_names():
    for node in (node for path in SOURCES for node in ast.walk(ast.parse(path.read_text()))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_only_these_names_are_imported_from_snakemake():
    assert {name for name in imported_names() if name.startswith("snakemake")} == IMPORTED
    assert not [path for path in RULES if re.search(r"(from|import) snakemake", path.read_text())]


def test_one_module_reads_the_workflow_and_only_these_attributes():
    attribute = re.compile(r"(?<!ladderlab\.)\b_?workflow\.(?!md\b|launch\b)(\w+)")
    found = {path: set(attribute.findall(path.read_text())) for path in [*SOURCES, *RULES]}
    assert {path: names for path, names in found.items() if names} == {
        INVOCATION: READ_FROM_WORKFLOW
    }


def test_that_module_assigns_to_nothing_of_snakemakes_and_reads_nothing_private():
    for node in ast.walk(ast.parse(INVOCATION.read_text())):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
            assert isinstance(node.ctx, ast.Load) and not node.attr.startswith("_"), node.lineno
    assert "attr(" not in INVOCATION.read_text().replace("hasattr(builtins", "")


def test_each_script_has_a_rule_of_its_name_that_asks_its_own_receipt():
    text = "".join(path.read_text() for path in RULES)
    scripted = {}
    for name, body in re.findall(r"(?m)^(?:rule|checkpoint) (\w+):\n((?:    .*\n)+)", text):
        if "script:" in body:
            scripted[name] = re.findall(r'plan\.stamp\(\s*"(\w+)"|scripts/(\w+)\.py', body)
    scripts = set(CHECKOUT.glob("scripts/*.py")) - {CHECKOUT / "scripts/draw_figures.py"}
    assert 'plan.stamp(drawn.rule, script="draw_figures")' in text  # it serves many rules
    assert scripted == {path.stem: [(path.stem, ""), ("", path.stem)] for path in scripts}


def test_each_script_prepares_its_process_first_and_ends_by_running():
    for path in CHECKOUT.glob("scripts/*.py"):
        _, first, *_, last = ast.parse(path.read_text()).body
        assert first.module == "ladderlab.workflow.script", path
        assert f"run_script({path.stem}, " in ast.unparse(last), path


def test_every_imported_package_is_declared():
    def plain(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    declared, homes = set(map(plain, project["dependencies"])), metadata.packages_distributions()
    modules = {name.partition(".")[0] for name in imported_names()} - sys.stdlib_module_names
    modules -= {"ladderlab", "pyrat", "stormpy"}  # an extra, and a peer that a benchmark may find
    assert [name for name in modules if not declared & set(map(plain, homes[name]))] == []
