from engine import fuzz

fuzz("hive_validator")
