from engine import fuzz

fuzz("stt_validator")
