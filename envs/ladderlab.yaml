# The environment of every rule under `--sdm conda`. It holds what ladderlab's jobs import, and
# ladderlab.post-deploy.sh lets them find the ladderlab that runs them.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - charset-normalizer>=3.5
  - fonttools>=4.60
  - jinja2>=3.1.2
  - llvmlite>=0.50,<0.51
  - matplotlib-base>=3.11.1
  - numba>=0.68,<0.69
  - numpy>=2.4.5
  - openpyxl>=3.1
  - pandas>=3.0
  - pillow>=11
  - psutil>=6
  - pyarrow>=21
  - pydantic>=2.11
  - pygraphviz>=2.0.3
  - pypdf>=5
  - python-flint>=0.8
  - pyyaml>=6.0.3
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
