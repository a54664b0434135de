# PBS Professional and OpenPBS, with job history on. Add your queue and account to the qsub line.
executor: cluster-generic
jobs: 100 # in the queue at once
local-cores: 2 # for the rules that take seconds, which stay on the login node
retries: 2 # each doubles the job's memory and time
keep-going: true
latency-wait: 60 # a shared disk can be slow to show a new file
default-resources: [mem_mb=1000, runtime=60] # for rules of your own that give none
cluster-generic-submit-cmd: >-
  mkdir -p results/logs/pbs &&
  qsub -V -N {rule} -j oe -o results/logs/pbs/
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-cancel-cmd: qdel
# Without this, a job that the queue kills would be waited for for ever.
cluster-generic-status-cmd: >-
  status() { qstat -x -f "$1" 2>&1 | awk '
  /job_state = F/ || /Unknown Job Id/ { ended = 1 }
  /Exit_status = 0$/ { well = 1 }
  END { print !ended ? "running" : well ? "success" : "failed" }'; };
  status
