from engine import fuzz

fuzz("frame")
