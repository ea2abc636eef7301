"""One module for each decoder, named as its fuzzer is and holding a `HARNESS`."""
