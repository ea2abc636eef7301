"""Toc words, windows, UTC and GPS time."""
