"""`--dataset`: cases that are derived from the user's own data, of which a target only ever sees a copy."""
