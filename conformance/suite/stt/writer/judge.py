"""Judges a written dataset: it must be valid, and give its features back."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from conformance.suite.engine.operation import Arguments, Miss, Trial
from conformance.suite.stt.shapes import tile_form
from conformance.suite.stt.writer.fidelity import changes
from conformance.suite.validity import faults_in
from reference.requirement import Level, Rejected
from reference.storage import MemoryStore
from reference.stt.constants import FORMAT_VERSION, MAGIC_BYTES, RAW_VARIANT, BlobOrder
from reference.stt.exact.directory import directory_order
from reference.stt.features import Layer
from reference.stt.requirements import manifest, objects, payload, time
from reference.units import BYTES, VERSION

if TYPE_CHECKING:
    from reference.stt.reader import Dataset

_WORTH_THE_TWIN = 16 * 1024
_EXEMPT = {
    # Without boundaries, nothing in the output tells the validator that the build is adaptive.
    "boundaries": (time.BUCKET_ALIGNED, time.BUCKET_ASSIGNMENT, time.RANGE_START),
    # The bounds may take in the centres of cells, which can lie far from the raw features.
    "summary_tier": (manifest.BOUNDS_TIGHT,),
}
"""What does not bind an operation that has this parameter."""


def sound_and_faithful(trial: Trial) -> Miss | None:
    exempt = [each for name in _EXEMPT.keys() & trial.arguments.keys() for each in _EXEMPT[name]]
    if _level_starts_early(trial.arguments):
        exempt.append(time.RANGE_START)
    if _leaves_holes_unfilled(trial.arguments):
        exempt.append(payload.TRIANGLES_FOR_HOLES)
    gravest = next((miss for miss in _misses(trial) if miss.requirement not in exempt), None)
    trial.checked.difference_update(each.id for each in exempt)
    return gravest


def _level_starts_early(arguments: Arguments) -> bool:
    """Then `time_range` cannot both start where the time model says and contain every tile."""
    base, tiles = arguments["bucket_ms"], arguments["tiles"]
    coarsest = max([base, *(level["bucket_ms"] for level in arguments.get("temporal_lod", ()))])
    starts = (tile["time_start"] for tile in tiles if tile["bucket_ms"] in (None, base))
    first = min(starts, default=0) // coarsest * coarsest
    return any(tile["time_start"] < first for tile in tiles)


def _leaves_holes_unfilled(arguments: Arguments) -> bool:
    """A writer has to store the triangles that it is given, and need not be able to make the others."""
    layers = (layer["features"] for tile in arguments["tiles"] for layer in tile["layers"])
    filled = (rows for rows in layers if any(row["triangles"] for row in rows))
    return any(row["geometry"][1:] and not row["triangles"] for rows in filled for row in rows)


def _misses(trial: Trial) -> Iterator[Miss]:
    """The gravest first."""
    from conformance.suite.stt.writer._choices import extent_misses, form_misses, manifest_misses
    from conformance.validate.stt import validate
    from reference.stt.reader import Dataset, tile_of

    arguments, faults = trial.arguments, faults_in(trial, validate)
    yield from faults[Level.MUST]
    try:
        dataset = Dataset(MemoryStore(trial.output))
        entries = dataset.entries()
        distinct = list({entry.blob: entry for entry in entries}.values())
        payloads = list(dataset.payloads(distinct))
        decoded = _decoded(payloads, dataset.manifest.templates)
        layers = {entry.blob: found for entry, found in zip(distinct, decoded, strict=True)}
        tiles = [tile_form(tile_of(entry, layers[entry.blob])) for entry in entries]
    except Rejected as refusal:
        yield Miss(f"The output cannot be read: {refusal.message}.", requirement=refusal.requirement)
        return
    if (version := dataset.manifest.format_version) != FORMAT_VERSION:
        message = "The output is not of the current version."
        yield Miss(
            message,
            requirement=manifest.FORMAT_VERSION,
            expected=FORMAT_VERSION,
            actual=version,
            unit=VERSION,
        )
    yield from changes(arguments["tiles"], tiles, arguments["bucket_ms"], arguments["options"])
    chosen = chain(
        manifest_misses(dataset.manifest.document, arguments),
        form_misses(zip(distinct, payloads, decoded, strict=True), dataset.manifest.templates, arguments),
    )
    if arguments["options"]["coordinate_metres"]:
        trial.checked.add(manifest.EXTENT_DECODED.id)
        chosen = chain(chosen, extent_misses(dataset.manifest.document["metadata"], tiles))
    for miss in chosen:
        if miss.requirement and miss.requirement.level is Level.SHOULD:
            faults[Level.SHOULD].append(miss)
        else:
            yield miss
    yield from faults[Level.SHOULD]
    yield from _broken_ties(dataset)
    yield from _large_packs(dataset, arguments["options"]["pack_target_bytes"])


def _decoded(payloads: Sequence[bytes], templates: Mapping[str, bytes]) -> list[tuple[Layer, ...]]:
    from reference.stt.exact.layer import decode_payload
    from reference.stt.fast.features import decode_payloads

    if sum(map(len, payloads)) > _WORTH_THE_TWIN:
        return decode_payloads(payloads, templates)
    return [decode_payload(each, templates) for each in payloads]


def _broken_ties(dataset: "Dataset") -> Iterator[Miss]:
    """The validator lets the tiers of one tile lie in any order, but the text puts the finer first."""
    if dataset.manifest.document.get("blobOrdering") != BlobOrder.SPATIAL:
        return
    entries = sorted(dataset.entries(), key=directory_order)
    places = list(dict.fromkeys((entry.pack_id, entry.offset) for entry in entries))
    if all(entry.variant_id == RAW_VARIANT for entry in entries) and places != sorted(places):
        message = "Blobs of one place and start are not in the order of their bucket widths."
        yield Miss(message, requirement=objects.BLOB_ORDER, expected=sorted(places), actual=places)


def _large_packs(dataset: "Dataset", target: int | None) -> Iterator[Miss]:
    """A writer that makes one pack may just lack the option. The text does not say if the magic counts."""
    packs = dataset.manifest.packs
    blobs = Counter(blob.pack_id for blob in {entry.blob for entry in dataset.entries()})
    for pack_id, pack in enumerate(packs if target and len(packs) > 1 else ()):
        if pack.length - MAGIC_BYTES > (target or 0) and blobs[pack_id] > 1:
            message = f"Pack {pack_id} holds several blobs and is over the target size."
            yield Miss(message, requirement=objects.PACK_TARGET, expected=target, actual="more", unit=BYTES)
