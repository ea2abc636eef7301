"""Named faulty implementations, which measure the suite, and lawful ones, which it must let pass."""
