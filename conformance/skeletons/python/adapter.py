"""Connects an implementation to the conformance suite: one function for each operation that it has.

`conformance explain` lists the profiles, `conformance explain words` the operations of one, and
`conformance explain word_order` what one must do. Arguments and results are plain Python values.
"""

NAME = "my-implementation"
VERSION = "0.1.0"

# The exceptions by which your library refuses bad input. Any other counts as a failure.
REJECTS = (ValueError, OverflowError)


# Only translate: a check or a repair made here hides your library's own behaviour.
#
# def word_order(word):
#     return my_library.order_of(word)
