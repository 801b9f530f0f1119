"""Decode, prepare, find speech and simulate rooms. Audio is 16 kHz mono float32 throughout."""

RATE = 16_000
