"""How variants are declared, run and matched with a target's failures."""
