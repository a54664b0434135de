"""Questions about many games at once: campaigns, experiments and published claims."""
