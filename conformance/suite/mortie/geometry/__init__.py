"""Latitude conversion, binning, centres and corners."""
