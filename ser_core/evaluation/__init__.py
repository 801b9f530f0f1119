"""Splits, metrics, statistics and experiments."""
