"""STT packed format 3: content-addressed spatiotemporal tiles."""
