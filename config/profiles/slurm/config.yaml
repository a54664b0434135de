# docs/clusters.md takes you from login to a finished sweep.
executor: slurm
jobs: 100 # in the queue at once
local-cores: 2 # for the rules that take seconds, which stay on the login node
retries: 2 # each doubles the job's memory and time
keep-going: true
latency-wait: 60 # a shared disk can be slow to show a new file
