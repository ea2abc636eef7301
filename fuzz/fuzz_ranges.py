from engine import fuzz

fuzz("ranges")
