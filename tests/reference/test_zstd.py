"""Frames with the windows that `zstd --long` writes, and larger."""

import google_crc32c
import pytest
import zstandard

from reference.limits import OverLimit
from reference.mortie.hive import zstd as hive
from reference.stt.exact import compression as stt
from reference.stt.fast.blobs import open_blobs
from reference.zstd import encode_frame, raw_blocks

DATA = b"0123456789" * 30_000


@pytest.mark.parametrize("log", [27, 28, 31])
def test_a_large_window_is_read(log):
    parameters = zstandard.ZstdCompressionParameters(window_log=log)
    encoder = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    frame = encoder.compress(DATA) + encoder.flush()
    assert zstandard.get_frame_parameters(frame).window_size == 1 << log
    assert hive.inflate(frame, len(DATA) + 1) == stt.inflate(frame, len(DATA) + 1) == DATA
    assert list(open_blobs([frame], [len(DATA)], [google_crc32c.value(frame)])) == [DATA]


@pytest.mark.parametrize("inflate", [hive.inflate, stt.inflate])
def test_a_window_that_libzstd_cannot_have_is_a_limit_and_no_fault(inflate):
    with pytest.raises(OverLimit, match="window of 4,294,967,296 bytes"):
        inflate(encode_frame(raw_blocks(b"abc"), 32), 4)
