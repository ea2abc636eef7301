"""The profile stt-reader."""
