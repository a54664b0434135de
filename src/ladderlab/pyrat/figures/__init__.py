"""PyRat's figures, which `pyrat/registry.yaml` lists."""
