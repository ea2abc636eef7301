"""What the mortie specification demands, one module per topic."""
