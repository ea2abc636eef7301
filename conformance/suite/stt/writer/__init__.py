"""The profile stt-writer."""
