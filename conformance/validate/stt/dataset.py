"""The order of the checks: manifest, pack heads, directory, tiles, and then the rules that span them."""

from collections import Counter
from dataclasses import replace

import numpy as np

from conformance.report.findings import Sample
from conformance.validate.engine.plan import Job
from conformance.validate.stt import fingerprint, layout, totals
from conformance.validate.stt.directory import load_directory
from conformance.validate.stt.entries import Keys
from conformance.validate.stt.interchange import StacItem
from conformance.validate.stt.manifest import ManifestFile, fingerprint_of
from conformance.validate.stt.packs import ObjectName, PackHead
from conformance.validate.stt.places import tile_edges
from conformance.validate.stt.planning import Plan
from conformance.validate.stt.summary import Context, Summary
from reference.stt import limits
from reference.stt.constants import LEGACY_FORMAT_VERSION, MANIFEST_KEY, RAW_VARIANT, STAC_KEY
from reference.stt.exact.grid import Box
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Ints

_MOST_BOXES = 500
_MANY_PACKS = 64


def check_dataset(job: Job, manifest_key: str) -> None:
    file = ManifestFile(job, manifest_key)
    if not file.apply():
        return
    manifest = file.manifest
    if manifest_key == MANIFEST_KEY:
        StacItem(job.findings, STAC_KEY, job.store, manifest).apply()
    directory = load_directory(job, manifest)
    entries, context = directory.entries, _context(manifest, job.options.shallow)
    job.facts |= _facts(manifest, entries)
    keys = Keys(file, directory)
    keys.apply(len(entries))
    tiles = _tiles_by_pack(manifest, entries)
    units = [
        PackHead(key, length, context.legacy, tiles[key]) for key, length in dict(manifest.packs).items()
    ]
    heads = {head.key: head for head in job.map(units, "opening packs", len(units)) if head}
    blobs = layout.Blobs(file, directory, heads, keys.well_keyed)
    blobs.apply(len(entries))
    if directory.complete:
        features = int(entries.feature_count.sum(dtype=np.uint64))
        job.facts |= {"tiles": len(entries), "features": features, "blobs": len(blobs.firsts)}
    sampled = job.options.sample is not None and job.options.sample < len(entries)
    summary = _read(job, blobs, keys.widths, context, job.options.sample if sampled else None)
    job.facts["tiles_decoded"] = summary.decoded
    job.unjudged += sorted(summary.unjudged.values())
    for key, actual in summary.pack_hashes.items():
        ObjectName(job.findings, key, actual, key in summary.damaged_packs).apply()
    totals.Totals(file, directory, summary, sampled).apply()
    if context.shallow:
        job.findings.skip("The columns and features of a tile: this is a shallow run.", len(entries))
    else:
        _check_content(keys, summary, context)


def _tiles_by_pack(manifest: Manifest, entries: Entries) -> Counter[str]:
    tiles: Counter[str] = Counter()
    counts = np.bincount(np.minimum(entries.pack_id, len(manifest.packs)))
    for pack, count in zip(manifest.packs, counts.tolist(), strict=False):
        tiles[pack.key] += count
    return tiles


def _read(job: Job, blobs: layout.Blobs, widths: Ints, context: Context, sample: int | None) -> Summary:
    entries, heads, order, firsts = blobs.entries, blobs.heads, blobs.order, blobs.firsts
    wanted = entries.length <= limits.TILE_BYTES.value
    if not wanted[order].all():
        longest, limit = int(entries.length[order].max()), limits.TILE_BYTES
        job.unjudged.append(
            f"A blob of {longest:,} bytes was not read; to read it, pass --limit {limit.name}={longest}."
        )
    if sample is None:
        twins = layout.possible_twins(entries, order[firsts])
    else:
        twins = np.zeros(len(entries), np.bool_)
        wanted &= np.isin(np.arange(len(entries)), np.arange(sample) * len(entries) // sample)
        job.findings.skip("A tile outside the sample.", len(entries) - sample)
        why = "The hash of a pack, and whether it repeats a blob: only a sample is fetched."
        job.findings.skip(why, len(heads))
    if not wanted.all():
        order = order[wanted[order]]
        firsts = layout.blob_starts(entries, order)
    plan = Plan(entries, order, np.append(firsts, len(order)), widths, twins, context)
    whole_packs = job.store.concurrency > 1 or len(heads) >= _MANY_PACKS
    cut, summary = plan.cut(blobs.manifest, heads, sample is not None, whole_packs), Summary()
    for part in job.map(plan.units(cut), "checking tiles", len(cut), plan.size(cut)):
        summary.merge(part)
    return summary


def _check_content(keys: Keys, summary: Summary, context: Context) -> None:
    file, directory, findings = keys.file, keys.directory, keys.findings
    complete = directory.complete and summary.decoded == len(keys.entries)
    if not context.summary_tier and (keys.entries.variant_id != RAW_VARIANT).any():
        findings.skip("The cells and zooms of summary tiles: there is no usable metadata.summary_tier.")
    if summary.decoded:
        for fault, (spot, count) in summary.recurring.items():
            findings.add(fault.requirement, Sample(str(spot), fault.message), fault.severity, count)
        totals.Seen(file, directory, summary).apply()
    if complete:
        totals.Unseen(file, directory, summary, context).apply()
    else:
        findings.skip("Unused templates and capabilities, and loose bounds: not every tile was decoded.")
    # These two compare the features with a second record, so almost any other error would upset them too.
    sound = not findings.broken()
    if context.digests_features:
        totals.Unions(file, directory, summary, keys, complete and sound).apply(len(keys.entries))
    if fingerprint_of(file.manifest) and sound:
        fingerprint.Fingerprint(file, directory, summary, keys.is_base, complete).apply()
    elif "content_fingerprint" in file.metadata:
        findings.skip(f"The fingerprint: {'its version is not 1' if sound else 'other errors come first'}.")


def _context(manifest: Manifest, shallow: bool) -> Context:
    metadata, stated = manifest.metadata, fingerprint_of(manifest)
    bounds, z_range = metadata.get("bounds"), metadata.get("z_range")
    return Context(
        templates=manifest.templates,
        compressed=manifest.compressed,
        shallow=shallow,
        legacy=manifest.format_version == LEGACY_FORMAT_VERSION,
        bounds=Box(*(float(bounds[key]) for key in ("min_lon", "min_lat", "max_lon", "max_lat")))
        if bounds
        else None,
        bounds_mode=metadata.get("properties", {}).get("bounds_mode"),
        z_range=(float(z_range[0]), float(z_range[1])) if z_range else None,
        summary_variants=tuple(i for i, kind in (manifest.variants or {}).items() if kind == "summary"),
        summary_tier=metadata.get("summary_tier"),
        measured=frozenset({*stated.get("numeric_ranges", ()), *stated.get("categorical_cardinality", ())}),
        counts_ids=fingerprint.counts_ids(manifest),
        digests_features=bool(totals.union_levels(manifest)) and not shallow,
    )


def _facts(manifest: Manifest, entries: Entries) -> dict[str, object]:
    return {
        "format_version": manifest.format_version,
        "packs": len(manifest.packs),
        "bytes": manifest.directory.length + sum(pack.length for pack in manifest.packs),
        "coverage": _coverage(entries),
    }


def _coverage(entries: Entries) -> list[list[float]]:
    """Return the boxes of the deepest tiles, merged into ancestors until they are few."""
    inside = in_grid(entries.zoom, entries.x, entries.y)
    deepest = inside & (entries.zoom == (entries.zoom * inside).max(initial=0))
    tiles = entries[deepest & changes(entries.zoom, entries.x, entries.y)]
    while len(tiles) > _MOST_BOXES and tiles.zoom[0]:
        tiles = replace(tiles, zoom=tiles.zoom - 1, x=tiles.x >> np.uint32(1), y=tiles.y >> np.uint32(1))
        tiles = tiles[changes(tiles.x, tiles.y)]
    return list(tile_edges(tiles).T.round(7).tolist())
