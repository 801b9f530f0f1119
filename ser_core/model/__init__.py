"""Train, save, load, predict, adapt and stream."""
