"""Connects an implementation to the conformance suite: one function for each operation that it has.

`conformance explain` lists the profiles, `conformance explain words` the operations of one, and
`conformance explain word_order` what one must do. Arguments and results are plain Python values.
"""

NAME = "my-implementation"
VERSION = "0.1.0"

# The exceptions by which your library refuses bad input. Any other counts as a failure.
REJECTS = (ValueError, OverflowError)

# An STT reader lists the manifest capabilities that it implements, and must refuse the others.
# With no list, it is taken to have every capability that is not optional.
# CAPABILITIES = ["coord-quant", "time-delta"]

# Where your library stops. Cases beyond a limit are not sent, and are reported as not run.
# LIMITS = {"max_order": 18, "max_zoom": 22}


# Only translate: a check or a repair made here hides your library's own behaviour.
#
# def word_order(word):
#     return my_library.order_of(word)

# A dataset comes as the path of its folder. A record is a dict, or a tuple in the order of its fields.
# def stt_open(dataset):
#     opened = my_library.open(dataset)
#     return opened.min_zoom, opened.max_zoom, opened.start, opened.end, opened.bucket_ms
