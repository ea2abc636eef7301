from engine import fuzz

fuzz("hive_names")
