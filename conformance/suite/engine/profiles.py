"""The parts of the specifications that get a verdict each."""

from conformance.suite.engine.operation import Profile

WORDS = Profile("words", "Morton words, decimal strings, resolutions and ranks")
GEOMETRY = Profile("geometry", "Authalic latitude, binning, centres and corners")
TOC = Profile("toc", "Time words, windows, UTC and GPS")
HIVE_NAMES = Profile("hive-names", "Paths, leaf names, window labels, product names and the dggs block")
COVERAGE = Profile("coverage", "Boxes, bitmaps and ranges")
HIVE_READER = Profile("hive-reader", "Reading a morton-hive store")
HIVE_WRITER = Profile("hive-writer", "Writing a morton-hive store")
STT_DIRECTORY = Profile("stt-directory", "Hilbert keys, the directory codec and the root page")
STT_READER = Profile("stt-reader", "Opening, decoding and querying an STT dataset")
STT_HTTP = Profile("stt-http", "The requests that an STT reader makes")
STT_WRITER = Profile("stt-writer", "Writing an STT dataset")
STT_BUNDLE = Profile("stt-bundle", "Packing and unpacking .sttb bundles")

PROFILES = [value for value in list(globals().values()) if isinstance(value, Profile)]
