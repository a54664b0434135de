# For machines that the pinned wheels do not fit. In the clone:
#   conda env create --file environment.yml && conda activate ladderlab
name: ladderlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  # Those with compiled code, which pip would have to build.
  - numba>=0.68,<0.69
  - numpy>=2.4.5
  - pandas>=3.0
  - pillow>=11
  - psutil>=6
  - pyarrow>=21
  - pydantic>=2.11
  - pygraphviz>=2.0.3
  - python-flint>=0.8
  - pyyaml>=6.0.3
  - scipy>=1.15
  # Matplotlib's. It comes from pip, since conda's build needs glibc 2.28.
  - contourpy
  - kiwisolver
  # Snakemake's.
  - greenlet
  - immutables
  - markupsafe
  - rpds-py
  - pip
  - pip:
      - --editable .
