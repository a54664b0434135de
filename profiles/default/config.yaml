# Snakemake applies this to every run.
rerun-incomplete: true # every output is written atomically, so redoing a killed job is safe
scheduler: greedy # the default solver is slow for many jobs
