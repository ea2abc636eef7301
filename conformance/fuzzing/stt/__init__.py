"""Mutators for each level of an STT dataset. Each takes any bytes and returns others."""
