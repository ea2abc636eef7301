"""Random choices among what Arrow, FlatBuffers, zstd, JSON and the container leave to a writer."""

from random import Random

from conformance.forge.draws import one_in
from conformance.forge.stt.arrow import Ipc
from conformance.forge.stt.flatbuffers import Style
from conformance.forge.stt.sealing import Layout
from conformance.forge.stt.spelling import Spelling
from conformance.forge.stt.zstd import Zstd


def any_ipc(rng: Random) -> Ipc:
    first_dictionary, dictionary_step = rng.choice(((0, 1), (0, 1), (1, 1), (9, -2), (7, 1000)))
    return Ipc(
        lead=rng.choice((0, 0, 1, 3, 9)),
        trail=rng.choice((0, 0, 0, 2)),
        always_validity=one_in(rng, 2),
        spare_bits=one_in(rng, 2),
        garbage=one_in(rng, 3),
        masked_nulls=one_in(rng, 4),
        pad=rng.choice((0, 0, 0xFF)),
        padded_lengths=one_in(rng, 4),
        buffers_backwards=one_in(rng, 6),
        empty_at_zero=one_in(rng, 6),
        first_dictionary=first_dictionary,
        dictionary_step=dictionary_step,
        dictionaries_backwards=one_in(rng, 4),
        ordered_dictionaries=one_in(rng, 6),
        repeated_categories=one_in(rng, 8),
        null_category=one_in(rng, 8),
        metadata_backwards=one_in(rng, 4),
        other_metadata=one_in(rng, 5),
        empty_vectors=rng.choice((None, None, True, False)),
        style=Style(one_in(rng, 2), one_in(rng, 5), one_in(rng, 3), one_in(rng, 3), one_in(rng, 8)),
    )


def any_zstd(rng: Random) -> Zstd:
    return Zstd(
        level=rng.choice((None, 3, 1, None)),
        checksum=one_in(rng, 3),
        size_bytes=rng.choice((0, 0, 2, 4, 8)),
        single_segment=one_in(rng, 3),
        window_log=rng.choice((21, 10, 17, 23)),
        block_bytes=rng.choice((1 << 17, 1 << 17, 1024, 300)),
        runs=one_in(rng, 4),
        empty_blocks=one_in(rng, 5),
    )


def any_spelling(rng: Random) -> Spelling:
    return Spelling(
        spaces=rng.choice(("indented", "compact", "windows", "loose")),
        around=rng.choice(("", "", "\n", " \r\n")),
        keys=rng.choice(("kept", "sorted", "backwards")),
        escapes=rng.choice(("fewest", "fewest", "ascii", "html", "solidus", "all")),
        floats=rng.choice(("shortest", "shortest", "whole", "exponent", "capital", "positional")),
    )


def any_layout(rng: Random) -> Layout:
    return Layout(any_spelling(rng), share_blobs=not one_in(rng, 4))
