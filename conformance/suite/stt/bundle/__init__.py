"""The profile stt-bundle."""
