"""mortie 1.x: morton words, geometry, toc words and hive stores."""
