"""Finished tables and figures in; the report and the files for a manuscript out."""
