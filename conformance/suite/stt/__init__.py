"""The suite for STT packed format 3."""
