"""How operations, cases and vectors are declared, found and stored, for every kind of data."""
