"""Mistakes that show only in a store from another writer, or in a long list."""

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Mutant, Wrap
from conformance.suite.hive.bitmap import DECODE_BITMAP
from conformance.suite.mortie.toc.operations import TOC_REDUCE
from conformance.suite.mortie.words.operations import WORD_ORDER
from reference.mortie.requirements import coverage, hive, leaf_data, toc, words

_READ = "words = list(map(int, numpy.asarray(array).tolist()))"


def _reading(code: str) -> Edit:
    return Edit("conformance.suite.hive.reading", "_words_in", _READ, f"OLD\n{code}")


ARRAYS = [
    Mutant(
        "hive-first-chunk-only",
        leaf_data.CHUNKS,
        "Only the first chunk of the morton array is read.",
        _reading("words = words[: (array.shards or array.chunks)[0]]"),
    ),
    Mutant(
        "hive-shards-unknown",
        leaf_data.CHUNKS,
        "A sharded morton array is refused.",
        _reading("if array.shards: raise Rejected(leaf_data.CHUNKS, 'unknown codec')"),
    ),
    Mutant(
        "hive-gzip-unknown",
        leaf_data.CORE_CODECS,
        "A morton array that is compressed with gzip is refused.",
        _reading("if 'Gzip' in str(array.compressors): raise Rejected(leaf_data.CHUNKS, 'unknown codec')"),
    ),
    Mutant(
        "hive-short-codec-chains-only",
        leaf_data.CHUNKS,
        "A morton array with more than two codecs after its bytes is refused.",
        _reading("if len(array.compressors) > 2: raise Rejected(leaf_data.CHUNKS, 'too many codecs')"),
    ),
    Mutant(
        "hive-stops-at-an-absent-chunk",
        leaf_data.UNWRITTEN_CHUNKS,
        "Reading ends at the first chunk that is not stored.",
        _reading("words = words[: [*words, 0].index(0)]"),
    ),
    Mutant(
        "hive-first-page-of-folders",
        hive.COMMIT_STAMP,
        "Only the first 1,000 names in a node are listed.",
        Edit(
            "reference.mortie.hive.reader", "Product._zarrs_under", "self.store.children(...)", "OLD[:1000]"
        ),
    ),
]

LISTS = [
    Mutant(
        "bitmap-of-one-block",
        coverage.BIT_ORDER,
        "Only the first 4,096 cells that a bitmap marks are returned.",
        Wrap(DECODE_BITMAP, lambda oracle, *arguments: oracle(*arguments)[:4096]),
    ),
    Mutant(
        "toc-reduce-drops-the-last-block",
        toc.FOLD_TREE,
        "Words are merged in blocks of 1,024, and a last block that is not full is dropped.",
        Wrap(TOC_REDUCE, lambda oracle, each: oracle(each[: len(each) // 1024 * 1024] or each)),
    ),
    Mutant(
        "negative-word-cast",
        words.UNSIGNED,
        "A negative number is cast to an unsigned word.",
        Wrap(WORD_ORDER, lambda oracle, word: oracle(word % 2**64)),
    ),
]
