"""Detection, scheduling and reporting, for every kind of dataset."""
