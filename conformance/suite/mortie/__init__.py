"""Operations and cases for mortie 1.x."""
