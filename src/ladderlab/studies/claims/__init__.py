"""Published numbers, computed again and judged."""
