# Snakemake applies this to every run.
scheduler: greedy # the default solver is slow for many jobs
# All but Snakemake's source cache, which it would keep in a home that may be read-only.
shared-fs-usage:
  - persistence
  - input-output
  - software-deployment
  - software-deployment-cache
  - sources
  - storage-local-copies
