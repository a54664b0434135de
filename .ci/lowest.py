"""Print the lower bound of each declared dependency, as constraints for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for dependency in project["dependencies"]:
    if bound := re.match(r"([\w-]+)>=([\d.]+)", dependency):
        print(f"{bound[1]}=={bound[2]}")
