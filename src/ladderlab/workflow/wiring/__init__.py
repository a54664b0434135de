"""What the Snakefile and its rules are written with, by Snakemake's public interface alone."""
