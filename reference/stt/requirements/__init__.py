"""What the STT specification and its companion pages demand, one module per topic."""
