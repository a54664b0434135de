usage:
  mandatory-flags:
    desc: >-
      The Snakefile imports ladderlab, so first install this repository with pip into the
      environment that holds Snakemake. No flag is needed.
    flags:
  software-stack-deployment:
    conda: true
    apptainer: false # no image is published; Containerfile builds one
    apptainer+conda: false
  report: true
