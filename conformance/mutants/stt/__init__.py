"""Mistakes and lawful choices in STT readers and writers."""
