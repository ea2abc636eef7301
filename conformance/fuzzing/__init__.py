"""Structure-aware mutators, and the properties that our own decoders must keep. No atheris here."""
