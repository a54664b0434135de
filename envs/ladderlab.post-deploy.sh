#!/usr/bin/env bash
# A run puts the folder of its own ladderlab in LADDERLAB_PATH. This has the environment's Python
# look there last, so that one environment serves a clone and an install alike.
set -euo pipefail
packages=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
echo 'import os, sys; sys.path += filter(None, [os.environ.get("LADDERLAB_PATH")])' >"$packages/ladderlab.pth"
