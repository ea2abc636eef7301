"""STT over numpy arrays: Hilbert keys, the directory codec, and tiles as whole columns.

The keys, the codec and the root page use no code of `exact`. Tile decoding does: for templates, TILE_META,
schema checks, reading Arrow streams, and any frame that is not plainly sound.
"""
