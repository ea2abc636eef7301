"""Operations and cases for mortie's words, toc words and geometry."""
