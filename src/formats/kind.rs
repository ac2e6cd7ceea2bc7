//! Tells the formats of models apart, by name and first bytes.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// The keys that tell JSON formats apart are looked for in this many bytes at each end of a file.
const SAMPLE_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Gltf,
    Obj,
    OsmPbf,
    OsmXml,
    OsmXmlGzip,
    GeoJson,
    /// CityJSONSeq too.
    CityJson,
    /// A tileset, or one tile.
    Tiles,
    /// Heights, which belong in `[terrain]` but can be shown alone.
    Terrain,
}

impl Kind {
    /// What cannot be read or told counts as glTF, whose reader says what is wrong with it.
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let sample = sample_of(path).unwrap_or_default();
        Self::by_magic(&sample)
            .or_else(|| Self::by_ending(&name))
            .or_else(|| Self::by_text(&sample))
            .unwrap_or(Self::Gltf)
    }

    /// Whether it becomes part of the scene's one ground, and not a model that could be moved.
    pub fn is_land(self) -> bool {
        matches!(self, Self::OsmPbf | Self::OsmXml | Self::OsmXmlGzip | Self::GeoJson | Self::Terrain)
    }

    fn by_magic(sample: &[u8]) -> Option<Self> {
        // The length of the first header and two bytes of protobuf come before a PBF's first word.
        const PBF_PREFIX: usize = 6;
        if sample.get(PBF_PREFIX..)?.starts_with(b"OSMHeader") {
            return Some(Self::OsmPbf);
        }
        match sample.first_chunk()? {
            b"glTF" => Some(Self::Gltf),
            b"b3dm" | b"i3dm" | b"cmpt" | b"pnts" => Some(Self::Tiles),
            b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+" => Some(Self::Terrain),
            _ => None,
        }
    }

    fn by_ending(name: &str) -> Option<Self> {
        const ENDINGS: [(&[&str], Kind); 9] = [
            (&[".gltf", ".glb"], Kind::Gltf),
            (&[".obj"], Kind::Obj),
            (&[".pbf"], Kind::OsmPbf),
            (&[".osm"], Kind::OsmXml),
            (&[".osm.gz"], Kind::OsmXmlGzip),
            (&[".geojson"], Kind::GeoJson),
            (&[".jsonl", ".city.json", ".cityjson"], Kind::CityJson),
            (&[".b3dm", ".i3dm", ".cmpt", ".pnts", "tileset.json"], Kind::Tiles),
            (&[".hgt", ".hgt.zip", ".tif", ".tiff"], Kind::Terrain),
        ];
        let found = ENDINGS.iter().find(|(endings, _)| endings.iter().any(|ending| name.ends_with(ending)));
        found.map(|&(_, kind)| kind)
    }

    fn by_text(sample: &[u8]) -> Option<Self> {
        const MARKS: [(&str, Kind); 7] = [
            ("\"CityJSON\"", Kind::CityJson),
            ("\"CityObjects\"", Kind::CityJson),
            ("\"geometricError\"", Kind::Tiles),
            ("\"FeatureCollection\"", Kind::GeoJson),
            ("\"Feature\"", Kind::GeoJson),
            ("\"coordinates\"", Kind::GeoJson),
            ("<osm", Kind::OsmXml),
        ];
        let (text, ..) = encoding_rs::UTF_8.decode(sample);
        MARKS.iter().find(|(mark, _)| text.contains(mark)).map(|&(_, kind)| kind)
    }
}

/// The start of a regular file, and then its end: writers that sort their keys put `type` last.
fn sample_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut sample = Vec::new();
    let metadata = path.metadata()?;
    if metadata.is_file() {
        let mut file = std::fs::File::open(path)?;
        file.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        // An even position keeps UTF-16 in step.
        let tail = metadata.len().saturating_sub(SAMPLE_BYTES).max(SAMPLE_BYTES) & !1;
        file.seek(SeekFrom::Start(tail))?;
        file.read_to_end(&mut sample)?;
    }
    Ok(sample)
}
