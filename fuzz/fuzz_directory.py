from engine import fuzz

fuzz("directory")
