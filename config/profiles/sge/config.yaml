# Grid Engine. Add your queue and project to the qsub line, and `-pe NAME {threads}` for rules of
# your own with several threads. Some sites call memory mem_free or m_mem_free.
executor: cluster-generic
jobs: 100 # in the queue at once
local-cores: 2 # for the rules that take seconds, which stay on the login node
retries: 2 # each doubles the job's memory and time
keep-going: true
latency-wait: 60 # a shared disk can be slow to show a new file
default-resources: [mem_mb=1000, runtime=60] # for rules of your own that give none
# h_vmem counts address space, of which the compiled libraries map 2 GB that they never use.
cluster-generic-submit-cmd: >-
  mkdir -p results/logs/sge &&
  qsub -terse -cwd -V -S /bin/sh -N {rule} -j y -o results/logs/sge/
  -l h_vmem=$(({resources.mem_mb} + 2000))M -l h_rt=$(({resources.runtime} * 60))
cluster-generic-cancel-cmd: qdel
# Without this, a job that the queue kills would be waited for for ever. The accounts can lag by
# some seconds, and never hear of a job that was deleted while it waited.
cluster-generic-status-cmd: >-
  status() {
  if queued=$(qstat -j "$1" 2>/dev/null); then
  case $queued in *"error reason"*) echo failed ;; *) echo running ;; esac; return; fi;
  for try in 1 2 3 4 5 6; do account=$(qacct -j "$1" 2>/dev/null) && break; sleep 5; done;
  echo "$account" | awk '/^(failed|exit_status) +0/ { well++ }
  END { print well == 2 ? "success" : "failed" }'; };
  status
