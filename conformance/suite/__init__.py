"""Operations, their cases and the judges of the answers."""
