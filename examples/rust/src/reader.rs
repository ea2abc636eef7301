//! Opens a dataset, and turns the Arrow batches that stt-core decodes into the protocol's features.
//!
//! stt-core leaves quantized values and vertex time deltas to its caller, with their scales as metadata.

use std::path::PathBuf;

use arrow::array::{Array, ArrayRef, AsArray, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::{ArrowPrimitiveType, DataType, Field, Float64Type, Int64Type, UInt32Type, UInt64Type};
use serde_json::{json, Value};
use stt_core::arrow_tile::{
    tessellate_polygon, AttrQuant, DecodedLayer, QuantAffine, STT_QUANT_ATTR_META_KEY, STT_QUANT_META_KEY,
};
use stt_core::PackedReader;

use crate::directory::entry_form;
use crate::shapes::{Cell, Column, Feature, Layer, Numbers};
use crate::wire::{argument, untranslatable, Failure, Outcome, Quoted};

const RESERVED: [&str; 9] = [
    "id",
    "start_time",
    "end_time",
    "geometry",
    "vertex_time",
    "vertex_value",
    "vertex_value_matrix",
    "triangles",
    "part_offsets",
];

pub fn manifest_path(item: &Value) -> Outcome<PathBuf> {
    Ok(argument::<PathBuf>(item, "dataset")?.join("manifest.json"))
}

pub fn open(item: &Value) -> Outcome {
    let reader = PackedReader::open(manifest_path(item)?)?;
    let metadata = reader.metadata();
    Ok(json!({
        "min_zoom": metadata.min_zoom,
        "max_zoom": metadata.max_zoom,
        "start": Quoted(metadata.time_range.start),
        "end": Quoted(metadata.time_range.end),
        "bucket_ms": Quoted(metadata.temporal_bucket_ms),
    }))
}

pub fn list(item: &Value) -> Outcome {
    Ok(PackedReader::open(manifest_path(item)?)?.entries().iter().map(entry_form).collect())
}

pub fn read(item: &Value) -> Outcome {
    let reader = PackedReader::open(manifest_path(item)?)?;
    let tiles = reader.entries().iter().map(|entry| {
        let mut layers = reader.read_layers(entry)?.iter().map(layer).collect::<Outcome<Vec<_>>>()?;
        if item["triangulate"] == true {
            layers.iter_mut().flat_map(|layer| &mut layer.features).for_each(triangulate);
        }
        let mut tile = entry_form(entry);
        tile["layers"] = json!(layers);
        Ok(tile)
    });
    tiles.collect()
}

pub fn refusal_message(item: &Value) -> Outcome {
    match read(item) {
        Err(Failure::Rejected(message)) => Ok(message.into()),
        other => other.map(|_| Value::Null),
    }
}

fn layer(decoded: &DecodedLayer) -> Outcome<Layer> {
    let batch = &decoded.batch;
    let schema = batch.schema();
    let geometry = schema.field_with_name("geometry").map_err(untranslatable)?.metadata();
    let kind = geometry.get("ARROW:extension:name").ok_or(untranslatable("geometry of no kind"))?;
    let grid = geometry.get(STT_QUANT_META_KEY).and_then(|text| QuantAffine::from_json(text));
    // stt-core joins CORE and PROPS in one batch, so only a name can tell a property from a reserved column.
    let others = schema.fields().iter().filter(|field| !RESERVED.contains(&field.name().as_str()));
    let properties: Vec<_> = others.map(|field| (field, type_of(field))).collect();

    let ids = values::<UInt64Type>(column(batch, "id")?)?;
    let starts = values::<Int64Type>(column(batch, "start_time")?)?;
    let ends = values::<Int64Type>(column(batch, "end_time")?)?;
    let features = (0..batch.num_rows()).map(|row| {
        let cells = properties
            .iter()
            .map(|(field, kind)| cell(field, kind, &column(batch, field.name())?.slice(row, 1)));
        Ok(Feature {
            id: Quoted(ids[row]),
            start_time: Quoted(starts[row]),
            end_time: Quoted(ends[row]),
            geometry: rings(&column(batch, "geometry")?.slice(row, 1), &grid)?,
            values: cells.collect::<Outcome<_>>()?,
            vertex_time: vertex_times(batch, row, starts[row])?,
            vertex_value: list_at::<Float64Type>(batch, "vertex_value", row)?.map(quoted),
            vertex_value_matrix: list_at::<Float64Type>(batch, "vertex_value_matrix", row)?.map(quoted),
            triangles: list_at::<UInt32Type>(batch, "triangles", row)?,
            part_offsets: list_at::<UInt32Type>(batch, "part_offsets", row)?,
        })
    });
    Ok(Layer {
        name: decoded.name.clone(),
        kind: kind.trim_start_matches("geoarrow.").into(),
        columns: properties
            .iter()
            .map(|(field, kind)| Column { name: field.name().clone(), r#type: kind.clone() })
            .collect(),
        value_buckets: schema_number(batch, "stt:vertex_value_buckets").map(|count| count as u32),
        features: features.collect::<Outcome<_>>()?,
    })
}

/// The library's tessellator takes one part of a polygon at a time.
fn triangulate(feature: &mut Feature) {
    let Some(triangles) = feature.triangles.as_mut().filter(|triangles| triangles.is_empty()) else {
        return;
    };
    let flat = |ring: &Vec<Numbers>| ring.iter().map(|at| [at[0].0, at[1].0]).collect::<Vec<_>>();
    let rings: Vec<_> = feature.geometry.iter().map(flat).collect();
    let mut bounds = feature.part_offsets.clone().unwrap_or(vec![0]);
    bounds.push(rings.len() as u32);
    let mut first_vertex = 0;
    for part in bounds.windows(2).map(|pair| &rings[pair[0] as usize..pair[1] as usize]) {
        triangles.extend(tessellate_polygon(part).iter().map(|index| first_vertex + index));
        first_vertex += part.iter().map(Vec::len).sum::<usize>() as u32;
    }
}

/// Flattens a point, a line or a polygon to a list of rings.
fn rings(array: &ArrayRef, grid: &Option<QuantAffine>) -> Outcome<Vec<Vec<Numbers>>> {
    if let Some(lists) = array.as_list_opt::<i32>() {
        let nested = (0..lists.len()).map(|index| rings(&lists.value(index), grid));
        return Ok(nested.collect::<Outcome<Vec<_>>>()?.concat());
    }
    let points = array.as_fixed_size_list_opt().ok_or(untranslatable(array.data_type()))?;
    let ring = (0..points.len()).map(|index| {
        let mut position = values::<Float64Type>(&points.value(index))?;
        if let (Some(grid), [x, y, altitude @ ..]) = (grid, &mut position[..]) {
            (*x, *y) = (grid.lon(*x as i32), grid.lat(*y as i32));
            if let ([z], Some(origin), Some(step)) = (altitude, grid.z0, grid.sz) {
                *z = origin + *z * step;
            }
        }
        Ok(quoted(position))
    });
    Ok(vec![ring.collect::<Outcome<_>>()?])
}

fn vertex_times(batch: &RecordBatch, row: usize, start: i64) -> Outcome<Option<Vec<Quoted<i64>>>> {
    let (origin, step) = match schema_number(batch, "stt:vertex_time_feature_step_ms") {
        Some(step) => (start, step),
        None => (
            schema_number(batch, "stt:vertex_time_origin_ms").unwrap_or(0),
            schema_number(batch, "stt:vertex_time_step_ms").unwrap_or(1),
        ),
    };
    let deltas = list_at::<Int64Type>(batch, "vertex_time", row)?;
    Ok(deltas.map(|deltas| deltas.iter().map(|delta| Quoted(origin + delta * step)).collect()))
}

fn type_of(field: &Field) -> String {
    match field.data_type() {
        DataType::FixedSizeList(item, width) if item.data_type() == &DataType::UInt8 => {
            format!("u8[{width}]")
        }
        DataType::FixedSizeList(_, width) => format!("f32[{width}]"),
        DataType::Utf8 | DataType::Dictionary(..) => "text".into(),
        DataType::Float64 | DataType::UInt16 | DataType::Int32 => "number".into(),
        other => other.to_string(),
    }
}

fn cell(field: &Field, kind: &str, value: &ArrayRef) -> Outcome<Option<Cell>> {
    if value.logical_null_count() > 0 {
        return Ok(None);
    }
    let mut cell = Cell::default();
    match kind {
        "text" => {
            let text = cast(value, &DataType::Utf8).map_err(untranslatable)?;
            cell.text = Some(text.as_string::<i32>().value(0).into());
        }
        "number" => {
            let stored = values::<Float64Type>(value)?[0];
            let scale = field.metadata().get(STT_QUANT_ATTR_META_KEY).and_then(|s| AttrQuant::from_json(s));
            cell.number = Some(Quoted(scale.map_or(stored, |scale| scale.value(stored as i64))));
        }
        _ => {
            let vectors = value.as_fixed_size_list_opt();
            cell.vector = vectors.map(|each| values::<Float64Type>(&each.value(0))).transpose()?.map(quoted);
        }
    }
    Ok(Some(cell))
}

pub fn column<'a>(batch: &'a RecordBatch, name: &str) -> Outcome<&'a ArrayRef> {
    batch.column_by_name(name).ok_or_else(|| untranslatable(format!("a layer without {name}")))
}

fn list_at<T: ArrowPrimitiveType>(
    batch: &RecordBatch,
    name: &str,
    row: usize,
) -> Outcome<Option<Vec<T::Native>>> {
    let Some(array) = batch.column_by_name(name).filter(|array| array.is_valid(row)) else {
        return Ok(None);
    };
    values::<T>(&array.as_list_opt::<i32>().ok_or(untranslatable(array.data_type()))?.value(row)).map(Some)
}

pub fn values<T: ArrowPrimitiveType>(array: &ArrayRef) -> Outcome<Vec<T::Native>> {
    Ok(cast(array, &T::DATA_TYPE).map_err(untranslatable)?.as_primitive::<T>().values().to_vec())
}

fn schema_number(batch: &RecordBatch, key: &str) -> Option<i64> {
    batch.schema_ref().metadata().get(key)?.parse().ok()
}

fn quoted(numbers: Vec<f64>) -> Numbers {
    numbers.into_iter().map(Quoted).collect()
}
