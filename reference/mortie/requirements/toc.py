"""The packed toc word (§11.2 to §11.8)."""

from reference.requirement import Basis, Level, Requirement

SPAN_CEILING = Requirement(
    "mortie/11.1/span-ceiling",
    "Both encoders take times below TOC_MAX_NS = 2^63 - 2^32 and refuse all later ones.",
    why="The end code of a later time overflows into the flag, at once or in a merge.",
    fix_code="In both encoders, refuse a time of 2^63 - 2^32 ns or more, and accept the one just below.",
    must_refuse=True,
)
FLAG = Requirement(
    "mortie/11.2/flag",
    "Bit 31 is 1 in a timestamp and 0 in a range.",
    why="Instants would be read as ranges, and ranges as instants.",
    fix_code="Set and test bit 31, not bit 63, to mark a timestamp.",
)
TIMESTAMP_SPLICE = Requirement(
    "mortie/11.2/timestamp-splice",
    "A timestamp has t >> 31 in bits 63 to 32, then the flag, then the low 31 bits of t.",
    why="Instants would not be exact to the nanosecond, or would not sort in time order.",
    fix_code="Build a timestamp as (t >> 31) << 32, plus 2^31, plus the low 31 bits of t.",
)
RANGE_FIELDS = Requirement(
    "mortie/11.2/range-fields",
    "A range has its start code, in units of 2^31 ns, in bits 63 to 32, "
    "and its end code, in units of 2^32 ns, in bits 30 to 0.",
    why="Other programs would read a different interval.",
    fix_code="Put the start code in the high 32 bits and the end code in the low 31, and mind that their "
    "units differ.",
)
UNSIGNED = Requirement(
    "mortie/11.2/unsigned",
    "A toc word is an unsigned 64-bit integer, kept exactly and never read as a signed one.",
    why="Every time since February 1996 sets bit 63.",
    fix_code="Hold toc words in an unsigned 64-bit type from end to end, never a float or a signed integer, "
    "and refuse values outside 0 to 2^64 - 1.",
    must_refuse=True,
)
NOT_BEFORE_EPOCH = Requirement(
    "mortie/11.3/not-before-epoch",
    "The encoders refuse a negative time.",
    why="Wrapped or clamped, it becomes a time that was never observed.",
    fix_code="Refuse a negative time before you convert it to an unsigned type.",
    must_refuse=True,
)
START_NOT_AFTER_END = Requirement(
    "mortie/11.3/start-not-after-end",
    "The range encoder refuses a start that is later than the end, by however little.",
    why="Swapped arguments would give an invalid word, or a valid one that hides the mistake.",
    fix_code="Compare the start and the end in nanoseconds, before either is rounded, and refuse a later "
    "start.",
    must_refuse=True,
)
START_FLOOR = Requirement(
    "mortie/11.3/start-floor",
    "The start code is start >> 31: rounded down, never to the nearest.",
    why="An envelope that starts late makes queries miss the first observations.",
    fix_code="Compute the start code as start >> 31, on integers.",
)
END_CEILING = Requirement(
    "mortie/11.3/end-ceiling",
    "The end code is (end >> 32) + 1, also when the end lies exactly on the 2^32 ns grid.",
    why="The envelope excludes its end, so an ordinary ceiling loses the last instant.",
    fix_code="Compute the end code as (end >> 32) + 1. An ordinary ceiling is one too low when the end is "
    "on the grid.",
)
ONLY_WIDENS = Requirement(
    "mortie/11.3/only-widens",
    "The envelope of a range holds the whole of the closed interval that was encoded.",
    why="Queries trust the envelope, so anything outside it is lost.",
    fix_code="Round the start down and the end strictly up, on integers.",
)
INSTANT_AS_RANGE = Requirement(
    "mortie/11.3/instant-as-range",
    "An interval that starts and ends at one instant is accepted and gives a range word.",
    why="The same input would have different words in different programs.",
    fix_code="Accept equal ends, and encode them as a range like any other, not as a timestamp.",
)
ZERO_UNREACHABLE = Requirement(
    "mortie/11.3/zero-unreachable",
    "No encoder gives 0: the epoch is the timestamp 2^31, and the smallest range is 1.",
    why="Stores use 0 as their fill value.",
    fix_code="Set the timestamp flag, and add one to the end code, at the epoch as at any other time.",
)
ZERO_WORD = Requirement(
    "mortie/11.3/zero-word",
    "The word 0 decodes to the empty envelope [0, 0). It overlaps no window, "
    "and lies within every window that starts at the epoch and is not empty.",
    why="Stores rely on fill values staying out of overlap queries.",
    fix_code="Decode the word 0 as an ordinary range from 0 to 0, with no special case for a missing value.",
)
DECODE_TIMESTAMP = Requirement(
    "mortie/11.4/decode-timestamp",
    "A timestamp decodes to its exact instant, as both start and end.",
    why="Readers tell an instant from a range by the two being equal.",
    fix_code="Drop the flag, join the high 32 bits to the low 31, and return that instant as both start and "
    "end.",
)
DECODE_RANGE = Requirement(
    "mortie/11.4/decode-range",
    "A range decodes to s * 2^31 and the exclusive end e * 2^32.",
    why="An inclusive end, or the wrong unit, shifts every interval that is read.",
    fix_code="Shift the start code left by 31 bits and the end code by 32, and subtract nothing from the "
    "end.",
)
VALID_DOMAIN = Requirement(
    "mortie/11.4/valid-domain",
    "The valid words are exactly those that the encoders give: timestamps below TOC_MAX_NS, "
    "and ranges with s <= 2e - 1.",
    why="The guarantees cover all of these words, the most extreme included, and no others.",
    fix_code="Call a timestamp valid if it is below TOC_MAX_NS, and a range if its codes have s <= 2e - 1, "
    "without unsigned underflow at e = 0.",
)
TOTAL_ON_JUNK = Requirement(
    "mortie/11.4/total-on-junk",
    "No 64-bit pattern makes decoding, merging, sorting or a window test crash, "
    "and the same input always gives the same result. The result itself is free.",
    why="One damaged word must not bring down a reader.",
    fix_code="Remove assertions and overflow traps from decoding, merging, sorting and window tests, so "
    "that every 64-bit pattern gets one fixed answer.",
)
SORT_BY_START = Requirement(
    "mortie/11.5/sort-by-start",
    "Words sort as unsigned integers, which orders them by start in units of 2^31 ns.",
    why="Sorted columns are searched without being decoded.",
    fix_code="Sort the words themselves as unsigned 64-bit integers.",
)
TIE_BREAKS = Requirement(
    "mortie/11.5/tie-breaks",
    "Within one start unit, ranges come first, shortest first, and then timestamps in time order.",
    why="A sort by decoded times gives another order than the raw one that stores hold.",
    fix_code="Sort by the whole word, not by its decoded start.",
)
CANONICAL = Requirement(
    "mortie/11.5/canonical",
    "Different instants have different words, and intervals with the same envelope have the same word.",
    why="Equality, hashing and removal of duplicates work on raw words.",
    fix_code="Make the word depend only on the instant, or on the two codes, and keep all 31 low bits of a "
    "timestamp.",
)
MERGE_EQUAL = Requirement(
    "mortie/11.6/merge-equal",
    "Merging a word with itself gives that word, so a timestamp stays a timestamp.",
    why="A repeated observation would be widened to a range of seconds.",
    fix_code="Return the word itself when both words are equal, before you turn either into a range.",
)
MERGE_ENVELOPE = Requirement(
    "mortie/11.6/merge-envelope",
    "Unequal words merge to the range with the least start code and the greatest end code. "
    "A timestamp counts as s = t >> 31 and e = (t >> 32) + 1.",
    why="A summary that does not hold all its inputs makes queries skip data.",
    fix_code="Turn each word into a start code and an end code, and take the least start and the greatest "
    "end.",
)
MERGE_CLOSED = Requirement(
    "mortie/11.6/merge-closed",
    "The merge of valid words is a valid word, at the epoch and at the ceiling too.",
    why="Reductions merge their own results again.",
    fix_code="Merge on the codes, not on decoded times that are encoded again, and clear the flag of the "
    "result.",
)
FOLD_TREE = Requirement(
    "mortie/11.6/any-fold-tree",
    "Reducing valid words gives the same word whatever their order, grouping or repetition.",
    why="Parallel and sequential writers must produce identical summaries.",
    fix_code="Start a reduction from its first word, not from 0, and use the same merge at every step.",
)
NO_IDENTITY = Requirement(
    "mortie/11.6/no-identity",
    "A reduction over no words is refused, and so is a batch that has an empty group.",
    why="Any stand-in, such as 0, would drag later merges back to 1850.",
    fix_code="Refuse an empty list or an empty group, and do not return 0 for it.",
    must_refuse=True,
)
EMPTY_BATCH = Requirement(
    "mortie/11.6/empty-batch",
    "A batch with no groups is accepted and gives no words.",
    why="An empty partition of a dataset is not an error.",
    fix_code="Return an empty list for a batch with no groups.",
)
OVERLAPS = Requirement(
    "mortie/11.7/overlaps",
    "A word overlaps a half-open window exactly when its half-open envelope meets it.",
    why="A closed bound at either end selects the data of neighbouring windows.",
    fix_code="Test that the envelope starts before the window's end and ends after its start, both strictly.",
)
CONTAINS = Requirement(
    "mortie/11.7/contains",
    "A window contains a word exactly when the word's whole envelope lies within it.",
    why="Readers skip row filters for contained words, so a wrong answer returns rows outside the query.",
    fix_code="Test that the envelope starts at or after the window's start, and ends at or before its end.",
)
TIMESTAMP_ENVELOPE = Requirement(
    "mortie/11.7/timestamp-envelope",
    "In a window test a timestamp is the envelope [t, t + 1), with no slack.",
    why="An instant on the edge between two windows must fall in exactly one of them.",
    fix_code="Test a timestamp as the span from t to t + 1 ns, without rounding it to the grid of ranges.",
)
INVERTED_WINDOW = Requirement(
    "mortie/11.7/inverted-window",
    "A window whose start is after its end is refused.",
    why="Swapped bounds would look like a query that found nothing.",
    fix_code="Refuse a window whose start is after its end, before you look at any word.",
    must_refuse=True,
)
EMPTY_WINDOW = Requirement(
    "mortie/11.7/empty-window",
    "A window whose start equals its end overlaps and contains nothing.",
    why="The usual two comparisons report a hit when such a window lies inside an envelope.",
    fix_code="Return false from both tests when the window's start equals its end.",
)
WIDE_WINDOW = Requirement(
    "mortie/11.7/wide-window",
    "A window's bounds may be any unsigned 64-bit times, since the ceiling binds only the encoders.",
    why="The largest integer is the natural end of an open-ended query, and a signed reading inverts it.",
    fix_code="Accept any unsigned 64-bit bounds for a window, and do not pass them through the encoders.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
NEVER_UNDER_REPORTS = Requirement(
    "mortie/11.7/overlaps-never-misses",
    "If the interval that was encoded meets a window, its word overlaps that window.",
    why="A miss silently drops data from a query.",
    fix_code="Round outward when you encode, and compare the envelope with the window's bounds in "
    "nanoseconds.",
)
NEVER_OVER_REPORTS = Requirement(
    "mortie/11.7/contains-never-overclaims",
    "If any of the interval that was encoded is outside a window, the window does not contain its word.",
    why="Rows outside the query would be returned unfiltered.",
    fix_code="Test the whole envelope against the window, with its end rounded strictly up.",
)
EDGE_SLACK = Requirement(
    "mortie/11.7/edge-slack",
    "The predicates differ from the truth only by an envelope's slack: "
    "less than 2^31 ns before the real start, and at most 2^32 ns after the real end.",
    why="Readers pad their queries by exactly this much.",
    fix_code="Compare the decoded envelope with the window's exact bounds, and add no margin to either.",
    basis=Basis.READING,
)
GOLDEN_ROWS = Requirement(
    "mortie/11.8/golden-rows",
    "The eight rows of the conformance table are reproduced exactly.",
    why="They are the values that the text itself fixes.",
    fix_code="Compare the failing row with the table in section 11.8 field by field. Fix any other toc "
    "finding first, since it may be the cause.",
)
