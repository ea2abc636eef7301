//! Selects tiles. stt-core has no query call, so this puts its parts together.
//!
//! The library prunes pages, chooses the tier, and gives and compares boxes. The tests of one entry's zoom,
//! variant, tier and times are this file's.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use stt_core::compression::decompress_zstd_with_dict;
use stt_core::directory_page::decode_root;
use stt_core::{pack, projection, BoundingBox, Manifest, PackedReader, PageDescriptor, TileEntry};

use crate::directory::entry_form;
use crate::reader::manifest_path;
use crate::wire::{untranslatable, Outcome, Quoted};

#[derive(Deserialize)]
struct Query {
    zoom: u8,
    r#box: Degrees,
    start: Quoted<i64>,
    end: Quoted<i64>,
    #[serde(default)]
    variant_id: u32,
    bucket_ms: Option<Quoted<u64>>,
    #[serde(default)]
    choose_tier: bool,
}

#[derive(Deserialize)]
struct Degrees {
    west: Quoted<f64>,
    south: Quoted<f64>,
    east: Quoted<f64>,
    north: Quoted<f64>,
}

pub fn query(item: &Value) -> Outcome {
    let path = manifest_path(item)?;
    Ok(select(&PackedReader::open(&path)?, &path, item)?.into_iter().map(entry_form).collect())
}

pub fn select<'a>(reader: &'a PackedReader, manifest: &Path, item: &Value) -> Outcome<Vec<&'a TileEntry>> {
    let query = Query::deserialize(item).map_err(untranslatable)?;
    let Degrees { west, south, east, north } = query.r#box;
    let view = BoundingBox::new(west.0, south.0, east.0, north.0);
    let (start, end) = (query.start.0, query.end.0);
    let base = reader.metadata().temporal_bucket_ms;
    let tier = match query.choose_tier {
        true => reader.metadata().temporal_lod_for_zoom(query.zoom).map(|level| level.bucket_ms),
        false => query.bucket_ms.map(|width| width.0),
    };

    let mut candidates: Vec<_> = reader.entries().iter().collect();
    if let Some(pages) = pages(manifest)? {
        let [west, south] = [west, south].map(|degrees| (degrees.0 * 1e7).floor() as i32);
        let [east, north] = [east, north].map(|degrees| (degrees.0 * 1e7).ceil() as i32);
        let mut kept = pages.iter().flat_map(|page| {
            let meets = page.overlaps(query.zoom, west, south, east, north, start, end);
            std::iter::repeat_n(meets, page.entry_count as usize)
        });
        candidates.retain(|_| kept.next() == Some(true));
    }
    candidates.retain(|entry| {
        entry.zoom == query.zoom
            && entry.variant_id == query.variant_id
            && entry.temporal_bucket_ms.unwrap_or(base) == tier.unwrap_or(base)
            && entry.time_end >= start
            && entry.cover_t_min.unwrap_or(entry.time_start) <= end
            && projection::tile_bounds(entry.x, entry.y, entry.zoom).intersects(&view)
    });
    Ok(candidates)
}

/// The root of a paged directory, which `PackedReader` has checked but does not keep.
fn pages(path: &Path) -> Outcome<Option<Vec<PageDescriptor>>> {
    let manifest = Manifest::from_json_bytes(&fs::read(path)?)?;
    let directory = &manifest.directory;
    let Some(length) = directory.root_length.filter(|_| directory.is_paged()) else {
        return Ok(None);
    };
    let stored = fs::read(path.with_file_name(&directory.key))?;
    let root = &pack::directory_codec_bytes(&stored, manifest.format_version)?[..length as usize];
    Ok(Some(match directory.encoding.as_deref() {
        Some("zstd") => decode_root(&decompress_zstd_with_dict(root, None)?)?.pages,
        _ => decode_root(root)?.pages,
    }))
}
