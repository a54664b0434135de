"""`python -m ladderlab` is the `ladderlab` command."""

from ladderlab.cli import main

raise SystemExit(main())
