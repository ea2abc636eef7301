//! Hands tiles to stt-core's encoder and pack writer.
//!
//! These leave each tile's time bounds, the metadata and the capabilities to their caller. So the writer
//! profile tests the library's frames, packs and directory, and this file's account of the rest.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use stt_core::arrow_tile::{encode_tile_observed, ColumnarLayer, EncoderConfig, GeometryColumn};
use stt_core::arrow_tile::{PropertyColumn, VectorElem};
use stt_core::metadata::{Metadata, TemporalLodLevel};
use stt_core::{pack, BoundingBox, PackWriter, TileId, TimeRange};

use crate::shapes::{Feature, Layer, Numbers, Tile};
use crate::wire::{argument, untranslatable, Outcome, Quoted};

/// The encoder takes altitudes as a property, which it folds into the points.
const ALTITUDE: &str = "adapter:altitude";

#[derive(Deserialize)]
struct Options {
    pack_target_bytes: Option<u64>,
    page_entries: Option<usize>,
    blob_order: Option<String>,
    compact_times: bool,
    coordinate_metres: Option<Quoted<f64>>,
    quantize_attributes: bool,
    quantize_vertex_values: bool,
    vertex_time_precision_ms: u32,
}

#[derive(Deserialize)]
struct Level {
    bucket_ms: Quoted<u64>,
    max_zoom_level: u8,
}

/// Serves the three writing operations: the arguments that one of them lacks are null.
pub fn write(item: &Value) -> Outcome {
    let tiles: Vec<Tile> = argument(item, "tiles")?;
    let options: Options = argument(item, "options")?;
    let levels: Option<_> = argument(item, "temporal_lod")?;
    let mut metadata =
        metadata(&tiles, argument::<Quoted<_>>(item, "bucket_ms")?.0, levels.unwrap_or_default())?;
    if let Some(tier) = argument(item, "summary_tier")? {
        metadata = metadata.with_summary_tier(tier);
    }
    let boundaries: Option<Vec<Quoted<i64>>> = argument(item, "boundaries")?;
    let order = options.blob_order.as_deref().unwrap_or("auto").parse().map_err(untranslatable)?;
    let pack_bytes = options.pack_target_bytes.unwrap_or(pack::DEFAULT_PACK_TARGET_BYTES);
    let mut writer = PackWriter::create(argument::<PathBuf>(item, "output")?, order, pack_bytes)?
        .with_paging(options.page_entries)
        .with_adaptive_boundaries(boundaries.iter().flatten().map(|time| time.0).collect())
        .with_encoder_config(EncoderConfig {
            compact_times: options.compact_times,
            quantize_coords_m: options.coordinate_metres.map(|metres| metres.0),
            quantize_attrs_auto: options.quantize_attributes,
            quantize_vertex_values: options.quantize_vertex_values,
            vertex_time_max_step_ms: options.vertex_time_precision_ms,
            point_elevation_column: ALTITUDE.into(),
            ..Default::default()
        });
    for tile in &tiles {
        let layers: Vec<_> = tile.layers.iter().map(columnar).collect();
        let (payload, observed) = encode_tile_observed(&layers, &writer.encoder_config())?;
        let unfilled = layers.iter().flat_map(|layer| layer.triangles.iter().flatten()).any(Vec::is_empty);
        let capabilities = [
            (options.compact_times, pack::CAPABILITY_TIME_DELTA),
            (options.coordinate_metres.is_some(), pack::CAPABILITY_COORD_QUANT),
            (options.quantize_attributes, pack::CAPABILITY_ATTR_QUANT),
            (options.quantize_vertex_values, pack::CAPABILITY_VERTEX_VALUE_QUANT),
            (metadata.z_range.is_some(), pack::CAPABILITY_ELEVATION_FOLD),
            (observed.feature_anchored_vertex_times, pack::CAPABILITY_VERTEX_TIME_FEATURE_ANCHOR),
            (unfilled, pack::CAPABILITY_TRIANGLES_PARTIAL),
        ];
        for (_, name) in capabilities.iter().filter(|(used, _)| *used) {
            writer.declare_capability(name);
        }
        let start = tile.time_start.0;
        writer.add_tile_full(
            &TileId::new(tile.zoom, tile.x, tile.y, start as u64).with_variant(tile.variant_id),
            start,
            time_end(tile),
            Some(features(tile).map(|feature| feature.start_time.0).min().unwrap_or(start)),
            features(tile).count() as u32,
            tile.bucket_ms.map(|width| width.0),
            &payload,
        )?;
    }
    writer.finalize(&metadata)?;
    Ok(Value::Null)
}

fn metadata(tiles: &[Tile], bucket_ms: u64, levels: Vec<Level>) -> Outcome<Metadata> {
    let extent = |axis: usize| {
        let positions = tiles.iter().flat_map(features).flat_map(|feature| feature.geometry.iter().flatten());
        let along = positions.filter_map(|position| position.get(axis).map(|value| [value.0; 2]));
        along.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
    };
    let ([west, east], [south, north]) = (extent(0).unwrap_or_default(), extent(1).unwrap_or_default());
    let coarsest = levels.iter().map(|level| level.bucket_ms.0).fold(bucket_ms, u64::max);
    let start = tiles.iter().map(|tile| tile.time_start.0).min().unwrap_or_default() as u64;
    let end = tiles.iter().map(time_end).max().unwrap_or_default();
    let zooms = || tiles.iter().map(|tile| tile.zoom);
    let mut metadata = Metadata::new("conformance")
        .with_bounds(BoundingBox::new(west, south, east, north))
        .with_z_range(extent(2))
        .with_time_range(TimeRange::new(start / coarsest * coarsest, end as u64))
        .with_zoom_levels(zooms().min().unwrap_or_default(), zooms().max().unwrap_or_default())
        .with_temporal_bucket_ms(bucket_ms);
    metadata.layers = tiles.iter().flat_map(|tile| &tile.layers).map(|layer| layer.name.clone()).collect();
    metadata.layers.sort();
    metadata.layers.dedup();
    let levels = levels.iter().map(|level| TemporalLodLevel {
        bucket_ms: level.bucket_ms.0,
        max_zoom_level: level.max_zoom_level,
        contract: None,
        method: None,
    });
    Ok(metadata.with_temporal_lod(levels.collect())?)
}

fn features(tile: &Tile) -> impl Iterator<Item = &Feature> {
    tile.layers.iter().flat_map(|layer| &layer.features)
}

fn time_end(tile: &Tile) -> i64 {
    features(tile).map(|feature| feature.end_time.0).max().unwrap_or(tile.time_start.0)
}

fn columnar(layer: &Layer) -> ColumnarLayer {
    let rows = || layer.features.iter();
    let ring = |positions: &Vec<Numbers>| positions.iter().map(|at| [at[0].0, at[1].0]).collect::<Vec<_>>();
    let mut properties: Vec<_> =
        layer.columns.iter().enumerate().map(|(i, c)| (c.name.clone(), property(layer, i))).collect();
    let altitudes: Vec<_> = rows().map(|row| Some(row.geometry.first()?.first()?.get(2)?.0)).collect();
    if altitudes.iter().any(Option::is_some) {
        properties.push((ALTITUDE.into(), PropertyColumn::Numeric(altitudes)));
    }
    ColumnarLayer {
        name: layer.name.clone(),
        feature_ids: rows().map(|row| row.id.0).collect(),
        start_times: rows().map(|row| row.start_time.0).collect(),
        end_times: rows().map(|row| row.end_time.0).collect(),
        geometry: match layer.kind.as_str() {
            "point" => GeometryColumn::Point(rows().map(|row| ring(&row.geometry[0])[0]).collect()),
            "linestring" => GeometryColumn::LineString(rows().map(|row| ring(&row.geometry[0])).collect()),
            _ => GeometryColumn::Polygon(rows().map(|row| row.geometry.iter().map(ring).collect()).collect()),
        },
        vertex_times: lists(layer, |row| &row.vertex_time, |time| time.0),
        vertex_values: lists(layer, |row| &row.vertex_value, |value| value.0 as f32),
        vertex_value_matrix: lists(layer, |row| &row.vertex_value_matrix, |value| value.0 as f32),
        triangles: lists(layer, |row| &row.triangles, |index| *index),
        polygon_parts: Some(rows().map(|row| row.part_offsets.clone().unwrap_or(vec![0])).collect()),
        properties,
    }
}

/// A column of lists, if any feature has one.
fn lists<T, U>(
    layer: &Layer,
    of: fn(&Feature) -> &Option<Vec<T>>,
    convert: fn(&T) -> U,
) -> Option<Vec<Vec<U>>> {
    let rows = || layer.features.iter().map(of);
    rows()
        .any(Option::is_some)
        .then(|| rows().map(|row| row.iter().flatten().map(convert).collect()).collect())
}

fn property(layer: &Layer, index: usize) -> PropertyColumn {
    let cells = layer.features.iter().map(|feature| feature.values[index].as_ref());
    match layer.columns[index].r#type.as_str() {
        "number" => PropertyColumn::Numeric(cells.map(|cell| Some(cell?.number?.0)).collect()),
        "text" => PropertyColumn::Categorical(cells.map(|cell| cell?.text.clone()).collect()),
        vector => {
            let (element, width) = vector.trim_end_matches(']').split_once('[').expect("f32[N] or u8[N]");
            PropertyColumn::Vector {
                width: width.parse().expect("a width"),
                elem: if element == "u8" { VectorElem::U8 } else { VectorElem::F32 },
                values: cells.flat_map(|cell| cell?.vector.as_ref()).flatten().map(|v| v.0 as f32).collect(),
            }
        }
    }
}
