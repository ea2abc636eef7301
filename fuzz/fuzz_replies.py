from engine import fuzz

fuzz("replies")
