"""Mistakes and lawful choices in mortie's words and geometry."""
