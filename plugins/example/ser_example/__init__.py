"""An example plugin for SER Studio."""
