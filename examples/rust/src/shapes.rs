//! Tiles and features as the protocol carries them.

use serde::{Deserialize, Serialize};

use crate::wire::Quoted;

pub type Numbers = Vec<Quoted<f64>>;

#[derive(Deserialize)]
pub struct Tile {
    pub zoom: u8,
    pub x: u32,
    pub y: u32,
    pub time_start: Quoted<i64>,
    pub variant_id: u32,
    pub bucket_ms: Option<Quoted<u64>>,
    pub layers: Vec<Layer>,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    pub kind: String,
    pub columns: Vec<Column>,
    pub value_buckets: Option<u32>,
    pub features: Vec<Feature>,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub r#type: String,
}

#[derive(Serialize, Deserialize)]
pub struct Feature {
    pub id: Quoted<u64>,
    pub start_time: Quoted<i64>,
    pub end_time: Quoted<i64>,
    pub geometry: Vec<Vec<Numbers>>,
    pub values: Vec<Option<Cell>>,
    pub vertex_time: Option<Vec<Quoted<i64>>>,
    pub vertex_value: Option<Numbers>,
    pub vertex_value_matrix: Option<Numbers>,
    pub triangles: Option<Vec<u32>>,
    pub part_offsets: Option<Vec<u32>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Cell {
    pub number: Option<Quoted<f64>>,
    pub text: Option<String>,
    pub vector: Option<Numbers>,
}
