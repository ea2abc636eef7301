from engine import fuzz

fuzz("root")
