//! The Hilbert key, the directory codec and the root page.

use serde_json::{json, Value};
use stt_core::directory_page::{self, PageDescriptor};
use stt_core::{directory, TileEntry, TileId};

use crate::wire::{argument, bytes_argument, bytes_result, Outcome, Quoted};

pub fn hilbert(item: &Value) -> Outcome {
    let tile = TileId::new(argument(item, "zoom")?, argument(item, "x")?, argument(item, "y")?, 0);
    Ok(json!(Quoted(tile.hilbert_index())))
}

pub fn decode(item: &Value) -> Outcome {
    Ok(directory::decode_directory(&bytes_argument(item, "data")?)?.iter().map(entry_form).collect())
}

pub fn encode(item: &Value) -> Outcome {
    let forms: Vec<Value> = argument(item, "entries")?;
    let entries = forms.iter().map(entry_from).collect::<Outcome<Vec<_>>>()?;
    bytes_result(directory::encode_directory(&entries))
}

pub fn decode_root(item: &Value) -> Outcome {
    let root = directory_page::decode_root(&bytes_argument(item, "data")?)?;
    let pages: Vec<_> = root.pages.iter().map(page_form).collect();
    Ok(json!({ "page_entries": root.page_entries, "pages": pages }))
}

pub fn encode_root(item: &Value) -> Outcome {
    let forms: Vec<Value> = argument(item, "pages")?;
    let pages = forms.iter().map(page_from).collect::<Outcome<Vec<_>>>()?;
    bytes_result(directory_page::encode_root(argument(item, "page_entries")?, &pages))
}

/// The runner ignores fields that it did not ask for, so this also serves as an address and a listing.
pub fn entry_form(entry: &TileEntry) -> Value {
    json!({
        "zoom": entry.zoom,
        "hilbert": Quoted(entry.hilbert),
        "x": entry.x,
        "y": entry.y,
        "time_start": Quoted(entry.time_start),
        "time_end": Quoted(entry.time_end),
        "feature_count": entry.feature_count,
        "bucket_ms": entry.temporal_bucket_ms.map(Quoted),
        "variant_id": entry.variant_id,
        "pack_id": entry.pack_id,
        "offset": Quoted(entry.offset),
        "length": entry.length,
        "uncompressed_size": entry.uncompressed_size,
        "crc32c": entry.crc32c,
        "cover_t_min": entry.cover_t_min.map(Quoted),
    })
}

fn entry_from(form: &Value) -> Outcome<TileEntry> {
    Ok(TileEntry {
        zoom: argument(form, "zoom")?,
        hilbert: argument::<Quoted<_>>(form, "hilbert")?.0,
        x: argument(form, "x")?,
        y: argument(form, "y")?,
        time_start: argument::<Quoted<_>>(form, "time_start")?.0,
        time_end: argument::<Quoted<_>>(form, "time_end")?.0,
        feature_count: argument(form, "feature_count")?,
        temporal_bucket_ms: argument::<Option<Quoted<_>>>(form, "bucket_ms")?.map(|width| width.0),
        variant_id: argument(form, "variant_id")?,
        pack_id: argument(form, "pack_id")?,
        offset: argument::<Quoted<_>>(form, "offset")?.0,
        length: argument(form, "length")?,
        uncompressed_size: argument(form, "uncompressed_size")?,
        crc32c: argument(form, "crc32c")?,
        cover_t_min: argument::<Option<Quoted<_>>>(form, "cover_t_min")?.map(|time| time.0),
    })
}

fn page_form(page: &PageDescriptor) -> Value {
    json!({
        "rel_offset": Quoted(page.rel_offset),
        "length": page.length,
        "entry_count": page.entry_count,
        "min_zoom": page.min_zoom,
        "max_zoom": page.max_zoom,
        "min_lon_e7": page.min_lon_e7,
        "min_lat_e7": page.min_lat_e7,
        "max_lon_e7": page.max_lon_e7,
        "max_lat_e7": page.max_lat_e7,
        "t_min": Quoted(page.t_min),
        "t_max": Quoted(page.t_max),
    })
}

fn page_from(form: &Value) -> Outcome<PageDescriptor> {
    Ok(PageDescriptor {
        rel_offset: argument::<Quoted<_>>(form, "rel_offset")?.0,
        length: argument(form, "length")?,
        entry_count: argument(form, "entry_count")?,
        min_zoom: argument(form, "min_zoom")?,
        max_zoom: argument(form, "max_zoom")?,
        min_lon_e7: argument(form, "min_lon_e7")?,
        min_lat_e7: argument(form, "min_lat_e7")?,
        max_lon_e7: argument(form, "max_lon_e7")?,
        max_lat_e7: argument(form, "max_lat_e7")?,
        t_min: argument::<Quoted<_>>(form, "t_min")?.0,
        t_max: argument::<Quoted<_>>(form, "t_max")?.0,
        min_bucket_start: None,
    })
}
