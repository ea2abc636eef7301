from engine import fuzz

fuzz("decimal")
