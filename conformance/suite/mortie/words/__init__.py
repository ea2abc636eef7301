"""Morton words, decimal strings, resolutions and ranks."""
