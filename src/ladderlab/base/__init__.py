"""What every layer uses: errors, estimates, progress, compiling and atomic writes."""
