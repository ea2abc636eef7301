"""`conformance fuzz`: inputs grown under coverage of the reference, and put to another decoder."""
