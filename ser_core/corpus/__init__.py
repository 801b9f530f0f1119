"""Clips and labels: import, naming conventions, health checks and downloads."""
