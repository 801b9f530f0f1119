"""Decode, prepare, find speech and simulate rooms. Audio is 16 kHz mono float32 throughout."""

RATE = 16_000
SPEECH_RMS = 0.1  # the level of every prepared clip
