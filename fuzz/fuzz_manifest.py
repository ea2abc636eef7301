from engine import fuzz

fuzz("manifest")
