"""The order of the checks: manifest, pack heads, directory, tiles, and then the rules that span them."""

from collections import Counter
from contextlib import closing

from conformance.report.findings import Sample
from conformance.validate.engine.plan import Job
from conformance.validate.stt import fingerprint, layout, totals
from conformance.validate.stt.directory import load_directory
from conformance.validate.stt.interchange import StacItem
from conformance.validate.stt.listing import AllKeys, Directory
from conformance.validate.stt.manifest import ManifestFile, fingerprint_of
from conformance.validate.stt.packs import ObjectName, PackHead
from conformance.validate.stt.placement import Placement
from conformance.validate.stt.planning import Plan
from conformance.validate.stt.summary import Context, Summary
from reference.stt import limits
from reference.stt.constants import LEGACY_FORMAT_VERSION, MANIFEST_KEY, STAC_KEY
from reference.stt.exact.grid import Box
from reference.stt.exact.manifest import Manifest


def check_dataset(job: Job, manifest_key: str) -> None:
    file = ManifestFile(job, manifest_key)
    if not file.apply():
        return
    manifest = file.manifest
    if manifest_key == MANIFEST_KEY:
        StacItem(job.findings, STAC_KEY, job.store, manifest).apply()
    with closing(Directory(file.declared)) as directory, closing(totals.Marked()) as marked:
        load_directory(job, directory)
        job.facts |= _facts(manifest, directory)
        _check_tiles(job, file, directory, marked)


def _check_tiles(job: Job, file: ManifestFile, directory: Directory, marked: totals.Marked) -> None:
    manifest, keys = file.manifest, AllKeys(file, directory)
    context, tiles = _context(manifest, job.options.shallow), _tiles_by_pack(manifest, directory)
    keys.apply(len(directory))
    units = [
        PackHead(key, length, context.legacy, tiles[key]) for key, length in dict(manifest.packs).items()
    ]
    heads = {head.key: head for head in job.map(units, "opening packs", len(units)) if head}
    placement = Placement(directory, heads)
    with closing(Plan(job, directory, placement, context)) as plan:
        blobs = layout.Blobs(file, directory, placement, keys.well_keyed, plan.foresee)
        blobs.apply(len(directory))
        if directory.complete:
            features = directory.survey.features
            job.facts |= {"tiles": len(directory), "features": features, "blobs": int(blobs.counts.sum())}
        if plan.sample is not None:
            job.findings.skip("A tile outside the sample.", len(directory) - plan.sample)
            why = "The hash of a pack, and whether it repeats a blob: only a sample is fetched."
            job.findings.skip(why, len(heads))
        summary = _read(job, plan, marked)
    job.facts["tiles_decoded"] = summary.decoded
    job.unjudged += sorted(summary.unjudged.values())
    for key, actual in summary.pack_hashes.items():
        ObjectName(job.findings, key, actual, key in summary.damaged_packs).apply()
    totals.Totals(file, directory, marked, plan.sample is not None).apply()
    if context.shallow:
        job.findings.skip("The columns and features of a tile: this is a shallow run.", len(directory))
    else:
        _check_content(file, directory, summary, marked, context)


def _tiles_by_pack(manifest: Manifest, directory: Directory) -> Counter[str]:
    tiles: Counter[str] = Counter()
    for number, pack in enumerate(manifest.packs):
        tiles[pack.key] += directory.survey.by_pack[number]
    return tiles


def _read(job: Job, plan: Plan, marked: totals.Marked) -> Summary:
    if (longest := plan.longest) > (limit := limits.TILE_BYTES).value:
        job.unjudged.append(
            f"A blob of {longest:,} bytes was not read; to read it, pass --limit {limit.name}={longest}."
        )
    summary = Summary()
    for part in job.map(plan.units(), "checking tiles", plan.count, plan.size):
        summary.merge(part)
        marked.add(part)
    return summary


def _check_content(
    file: ManifestFile, directory: Directory, summary: Summary, marked: totals.Marked, context: Context
) -> None:
    findings, complete = file.findings, directory.complete and summary.decoded == len(directory)
    if not context.summary_tier and directory.survey.not_raw:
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
        totals.Unions(file, directory, marked, complete and sound).apply(len(directory))
    if fingerprint_of(file.manifest) and sound:
        fingerprint.Fingerprint(file, directory, summary, complete).apply()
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


def _facts(manifest: Manifest, directory: Directory) -> dict[str, object]:
    return {
        "format_version": manifest.format_version,
        "packs": len(manifest.packs),
        "bytes": manifest.directory.length + sum(pack.length for pack in manifest.packs),
        "coverage": directory.survey.boxes(),
    }
