from engine import fuzz

fuzz("bitmap")
