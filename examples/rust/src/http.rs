//! Reads over HTTP. stt-core reads only files, so this fetches what it will look at into a sparse copy.
//!
//! Every check is then the library's. It loads all leaves when it opens a dataset, so all are fetched.

use std::fs::{self, File};
use std::io::{ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use arrow::datatypes::UInt64Type;
use serde_json::{json, Value};
use stt_core::{Error, Manifest, PackedReader};

use crate::query::select;
use crate::reader::{column, values};
use crate::wire::{argument, untranslatable, Outcome, Quoted};

const MAGIC_BYTES: u64 = 8;

pub fn read(item: &Value) -> Outcome {
    let folder = tempfile::tempdir()?;
    let copy = Mirror { url: argument(item, "dataset")?, folder: folder.path() };
    let path = folder.path().join("manifest.json");
    copy.fetch("manifest.json", None)?;
    // No key is used until the library has accepted the manifest, and looked for the directory itself.
    match PackedReader::open(&path) {
        Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => {}
        other => drop(other?),
    }
    let manifest = Manifest::from_json_bytes(&fs::read(&path)?)?;
    copy.fetch(&manifest.directory.key, None)?;
    let reader = PackedReader::open(&path)?;

    let entries = select(&reader, &path, item)?;
    for (id, pack) in manifest.packs.iter().enumerate() {
        let blobs = entries.iter().filter(|entry| entry.pack_id as usize == id);
        let mut spans: Vec<_> = blobs.map(|entry| (entry.offset, u64::from(entry.length))).collect();
        if !spans.is_empty() {
            spans.push((0, MAGIC_BYTES));
            spans.into_iter().try_for_each(|span| copy.fetch(&pack.key, Some(span)))?;
            copy.open(&pack.key)?.set_len(pack.length)?;
        }
    }
    let mut ids = Vec::new();
    for entry in entries {
        for layer in reader.read_layers(entry)? {
            ids.extend(values::<UInt64Type>(column(&layer.batch, "id")?)?.into_iter().map(Quoted));
        }
    }
    Ok(json!(ids))
}

struct Mirror<'a> {
    url: String,
    folder: &'a Path,
}

impl Mirror<'_> {
    /// Copies an object, or the span of it with this offset and length.
    fn fetch(&self, key: &str, span: Option<(u64, u64)>) -> Outcome<()> {
        let mut request = minreq::get(format!("{}/{key}", self.url.trim_end_matches('/')));
        if let Some((offset, length)) = span {
            request = request.with_header("Range", format!("bytes={offset}-{}", offset + length - 1));
        }
        let response = request.send().map_err(untranslatable)?;
        if response.status_code != if span.is_some() { 206 } else { 200 } {
            return Err(untranslatable(format!("status {} for {key}", response.status_code)));
        }
        let mut file = self.open(key)?;
        file.seek(SeekFrom::Start(span.map_or(0, |(offset, _)| offset)))?;
        Ok(file.write_all(response.as_bytes())?)
    }

    fn open(&self, key: &str) -> Outcome<File> {
        let path = self.folder.join(key);
        fs::create_dir_all(path.parent().expect("a folder"))?;
        Ok(File::options().create(true).truncate(false).write(true).open(path)?)
    }
}
