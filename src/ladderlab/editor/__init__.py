"""The page for editing a board, and its server. `docs/architecture.md` describes both."""
