"""The profile stt-directory."""
