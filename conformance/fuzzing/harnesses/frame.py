"""The layer frame with its TILE_META and Arrow streams, in `exact` and in `fast`.

An input holds up to three payloads with inline schemas, since `fast` decodes tiles together.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from conformance.forge.stt.sealing import unseal
from conformance.fuzzing.container import join_files, split_files
from conformance.fuzzing.harness import Harness, Refused, outcome, require_agreement, require_equal
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.seeds import datasets_of
from conformance.fuzzing.stt.datasets import DAMAGED, templates_of
from conformance.fuzzing.stt.frames import mutate_payload, self_contained
from reference.limits import overriding
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.constants import CORE_COLUMNS, I64_MAX
from reference.stt.exact.frame import decode_frame, encode_frame
from reference.stt.exact.layer import decode_payload
from reference.stt.fast.features import decode_payloads
from reference.stt.features import Layer, Tile
from reference.stt.writer import WriteOptions
from reference.stt.writer.inputs import require_writable
from reference.stt.writer.tiles import frame_tile, stage_tiles

_TOGETHER = 3
_LOSSLESS = WriteOptions(bucket_ms=I64_MAX, vertex_time_precision_ms=1, inline_schemas=True)


def check(data: bytes) -> None:
    payloads = list(split_files(data).values())[:_TOGETHER]
    with overriding({limits.LAYER_VALUES.name: 100_000}):
        tiles = [outcome(decode_payload, payload, {}) for payload in payloads]
        fast = outcome(decode_payloads, payloads, {})
    # As text, NaN equals itself and -0.0 is not 0.0.
    exact = next((tile for tile in tiles if isinstance(tile, Refused)), repr(tiles))
    require_agreement(exact, fast if isinstance(fast, Refused) else repr(fast))
    if payloads:
        _check_frame(payloads[0])
        for layer in () if isinstance(tiles[0], Refused) else tiles[0]:
            _check_rewritten(layer)


def _check_frame(payload: bytes) -> None:
    faults: list[Rejected] = []
    frame = outcome(decode_frame, payload, faults.append)
    if not isinstance(frame, Refused) and (again := encode_frame(frame)) != payload:
        require_equal(decode_frame(again), frame, "a frame re-encodes to the same meaning")
        require_equal(bool(faults), True, "a frame that is not laid out as we would has a reported fault")


def _check_rewritten(layer: Layer) -> None:
    tiles = [Tile(0, 0, 0, 0, (layer,))]
    reserved = layer.columns.keys() & set(CORE_COLUMNS)
    if not reserved and not isinstance(outcome(require_writable, tiles, _LOSSLESS), Refused):
        (staged,) = stage_tiles(tiles, _LOSSLESS)
        (again,) = decode_payload(encode_frame(frame_tile(staged, _LOSSLESS).frame), {})
        require_equal(_meaning(again), _meaning(layer), "a layer re-encodes to the same features")


def _meaning(layer: Layer) -> str:
    ordered = sorted(layer.features, key=lambda feature: feature.start_time)
    return repr([replace(each, properties=dict(sorted(each.properties.items()))) for each in ordered])


def seeds() -> Iterator[bytes]:
    for files in datasets_of("stt/stt_read", "dataset"):
        with suppress(*DAMAGED):
            payloads = dict.fromkeys(payload for _, payload in unseal(files).tiles)
            for payload in list(payloads)[:_TOGETHER]:
                yield _joined([self_contained(payload, templates_of(files))])


def mutate(data: bytes, mutator: Mutator) -> bytes:
    """The changed payload goes first, and sometimes its original stays as a neighbour."""
    payloads = list(split_files(data).values())[:_TOGETHER] or [b""]
    mutator.random.shuffle(payloads)
    changed = mutate_payload(payloads[0], {}, mutator)
    return _joined([changed, *payloads[0 if mutator.one_in(8) else 1 :]])


def _joined(payloads: list[bytes]) -> bytes:
    return join_files({str(index): payload for index, payload in enumerate(payloads[:_TOGETHER])})


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=mutate,
    covers=(
        *(f"reference.stt.exact.{name}" for name in ("frame", "tile_meta", "streams", "shape", "layer")),
        *(f"reference.stt.fast.{name}" for name in ("screen", "grouping", "columns", "features")),
    ),
    max_length=12_288,
)
