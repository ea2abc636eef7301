"""The mortie oracle: scalar, slow and written to be read beside the specification."""
