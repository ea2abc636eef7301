"""The two specifications as code. Nothing here imports the harness."""
