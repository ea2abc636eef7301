"""Turns models, encodings and damage into bytes, for the cases, the generators, the fuzzers and the tests."""
