"""Interactive lessons and games, drawn by the real engine."""
