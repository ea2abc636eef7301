"""The order of the checks: manifest, pack heads, directory, tiles, and then the rules that span them."""

from dataclasses import replace

import numpy as np

from conformance.validate.engine.plan import Job
from conformance.validate.stt import fingerprint, layout, totals
from conformance.validate.stt.directory import Directory, load_directory
from conformance.validate.stt.entries import Standing, check_entries
from conformance.validate.stt.interchange import check_stac
from conformance.validate.stt.manifest import ManifestRules, check_manifest, load_manifest
from conformance.validate.stt.packs import PackHead
from conformance.validate.stt.places import EntryRules, address, tile_edges
from conformance.validate.stt.planning import Plan
from conformance.validate.stt.summary import Context, Summary
from conformance.validate.stt.tiles import Head
from reference.stt import limits
from reference.stt.constants import LEGACY_FORMAT_VERSION, MANIFEST_KEY, RAW_VARIANT
from reference.stt.exact.grid import Box
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Ints

_MOST_SAMPLES = 1000
_MOST_BOXES = 500
_MANY_PACKS = 64


def check_dataset(job: Job, manifest_key: str) -> None:
    manifest = load_manifest(job, manifest_key)
    if manifest is None:
        return
    whole = ManifestRules(job.findings, manifest_key)
    check_manifest(manifest, whole)
    if manifest_key == MANIFEST_KEY:
        check_stac(job, manifest)
    directory = load_directory(job, manifest) or Directory(Entries.zeros(0), np.zeros(0, np.int64), False)
    _Dataset(job, manifest, directory, whole).check()


class _Dataset:
    def __init__(self, job: Job, manifest: Manifest, directory: Directory, whole: ManifestRules) -> None:
        self.job, self.findings, self.manifest, self.directory, self.whole = (
            job,
            job.findings,
            manifest,
            directory,
            whole,
        )
        self.entries = entries = directory.entries
        self.rule = EntryRules(
            job.findings,
            entries,
            lambda i: f"{manifest.directory.key}, {address(entries, i)}",
            _MOST_SAMPLES,
            len(entries),
        )
        self.context = _context(manifest, job.options.shallow)

    def check(self) -> None:
        job, manifest, entries, findings = self.job, self.manifest, self.entries, self.findings
        job.facts |= _facts(manifest, entries)
        standing = check_entries(manifest, self.directory, findings, self.rule, self.whole)
        heads = self._heads()
        order = layout.place_blobs(manifest, entries, heads, findings, self.rule)
        firsts = layout.blob_starts(entries, order)
        if self.directory.complete:
            job.facts |= {
                "tiles": len(entries),
                "features": int(entries.feature_count.sum(dtype=np.uint64)),
                "blobs": len(firsts),
            }
        if (
            self.directory.complete
            and len(order) == len(entries)
            and len(heads) == len(manifest.packs)
            and all(h.is_whole for h in heads.values())
        ):
            layout.check_packs_filled(manifest, entries, order[firsts], findings)
            if standing.well_keyed:
                layout.check_blob_order(manifest, entries, order, firsts, findings, self.whole)
        else:
            findings.skip("Spare bytes in the packs and the order of the blobs: not every blob is in place.")
        summary = self._read(heads, order, firsts, standing)
        job.facts["tiles_decoded"] = summary.decoded
        job.unjudged += sorted(summary.unjudged.values())
        totals.check_pack_names(summary, findings)
        if self.directory.complete:
            totals.check_counts(manifest, entries, findings, self.whole)
        else:
            findings.skip("tile_count and feature_count: not every entry could be read.")
        if job.options.shallow:
            findings.skip("The columns and features of a tile: this is a shallow run.", len(entries))
        else:
            self._check_content(standing, summary)

    def _heads(self) -> dict[str, Head]:
        units = [
            PackHead(key, length, self.context.legacy) for key, length in dict(self.manifest.packs).items()
        ]
        return {head.key: head for head in self.job.map(units, "opening packs", len(units)) if head}

    def _read(self, heads: dict[str, Head], order: Ints, firsts: Ints, standing: Standing) -> Summary:
        job, entries = self.job, self.entries
        sample = job.options.sample
        sampled = sample is not None and sample < len(entries)
        wanted = entries.length <= limits.TILE_BYTES.value
        if not wanted[order].all():
            longest, limit = int(entries.length[order].max()), limits.TILE_BYTES
            job.unjudged.append(
                f"A blob of {longest:,} bytes was not read; to read it, pass --limit {limit.name}={longest}."
            )
        twins = np.zeros(len(entries), np.bool_) if sampled else layout.possible_twins(entries, order[firsts])
        if sample is not None and sampled:
            wanted &= np.isin(np.arange(len(entries)), np.arange(sample) * len(entries) // sample)
            self.findings.skip("A tile outside the sample.", len(entries) - sample)
            self.findings.skip(
                "The hash of a pack, and whether it repeats a blob: only a sample is fetched.", len(heads)
            )
        if not wanted.all():
            order = order[wanted[order]]
            firsts = layout.blob_starts(entries, order)
        plan = Plan(entries, order, np.append(firsts, len(order)), standing.widths, twins, self.context)
        cut = plan.cut(self.manifest, heads, sampled, job.store.concurrency > 1 or len(heads) >= _MANY_PACKS)
        summary = Summary()
        for part in job.map(plan.units(cut), "checking tiles", len(cut), plan.size(cut)):
            summary.merge(part)
        if not sampled:
            totals.check_deduplicated(entries, summary, self.rule)
        return summary

    def _check_content(self, standing: Standing, summary: Summary) -> None:
        manifest, findings = self.manifest, self.findings
        complete = self.directory.complete and summary.decoded == len(self.entries)
        if not self.context.summary_tier and (self.entries.variant_id != RAW_VARIANT).any():
            findings.skip("The cells and zooms of summary tiles: there is no usable metadata.summary_tier.")
        if summary.decoded:
            totals.check_seen(manifest, summary, findings, self.whole)
        if complete:
            totals.check_unseen(manifest, summary, self.context, self.whole)
        else:
            findings.skip("Unused templates and capabilities, and loose bounds: not every tile was decoded.")
        # These two compare the features with a second record, so almost any other error would upset them too.
        sound = not findings.broken()
        if self.context.digests_features and complete and sound and standing.widths.all():
            totals.check_unions(manifest, self.entries, standing, summary, self.rule)
        elif self.context.digests_features:
            findings.skip(
                "Union LOD tiles against their base tiles: that needs every tile, fixed buckets and no other "
                "error."
            )
        if fingerprint.fingerprint_of(manifest) and sound:
            fingerprint.check_statistics(manifest, summary, complete, findings, self.whole)
            if complete:
                fingerprint.check_no_loss(
                    manifest, self.entries, standing.is_base, summary, findings, self.whole
                )
            else:
                findings.skip("Loss of features against the fingerprint: not every tile was decoded.")
        elif "content_fingerprint" in manifest.metadata:
            findings.skip(
                f"The fingerprint: {'its version is not 1' if sound else 'other errors come first'}."
            )


def _context(manifest: Manifest, shallow: bool) -> Context:
    metadata, stated = manifest.metadata, fingerprint.fingerprint_of(manifest)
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
