"""One module for each part of the specifications, holding lists of `Mutant` and `Lawful`."""
