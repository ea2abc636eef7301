"""Makes datasets, sound or with a chosen fault, whose bytes depend on no library's version."""
