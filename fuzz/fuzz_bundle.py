from engine import fuzz

fuzz("bundle")
