//! Loads the models of a scene in any format, and sets those with a place on one map.

use super::assemble::map_in_parallel;
use super::place::{PlaceTable, Terrain};
use crate::formats::gltf::{self, ImageCache};
use crate::formats::kind::Kind;
use crate::formats::report::{Checked, about};
use crate::formats::terrain::{self, TerrainFile};
use crate::formats::{cityjson, geojson, obj, osm, tiles};
use crate::messages::progress;
use crate::place::{Land, MapFrame, PlaceFile, Placed, Site};
use crate::scene::{LatLon, Scene};
use crate::{Error, Result};
use std::path::Path;

/// A file after the first of the two steps.
enum Read {
    Model(Box<Scene>),
    Place(Box<dyn PlaceFile>),
    Terrain(Box<TerrainFile>),
}

/// What is left to do once the models are joined.
pub struct Rest {
    origin: Option<LatLon>,
    land: Land,
}

/// A scene for each of `files`. That of a map or of terrain is empty, as these are part of the land.
pub fn load(files: &[&Path], place: &PlaceTable, terrain: Option<&Terrain>) -> Result<(Vec<Scene>, Rest)> {
    let images = ImageCache::default();
    let read_files = map_in_parallel(files, |file| read(file, &images))?;
    let terrain_paths = if let Some(Terrain::Files(paths)) = terrain { &paths[..] } else { &[] };
    let mut terrain_files = map_in_parallel(terrain_paths, |path| named(path, TerrainFile::read(path)))?;

    let middle = |file: &Read| match file {
        Read::Model(_) => None,
        Read::Place(file) => file.middle(),
        Read::Terrain(file) => file.middle(),
    };
    let origin = place.origin.or_else(|| read_files.iter().find_map(middle));
    let origin = origin.or_else(|| terrain_files.iter().find_map(TerrainFile::middle));
    let site = Site { frame: MapFrame::new(origin.unwrap_or_default()), radius: place.radius };

    let level = if let Some(&Terrain::Level(y)) = terrain { Some(y) } else { None };
    let mut land = Land { level, radius: place.radius, ..Land::default() };
    let mut models = Vec::new();
    for (path, file) in files.iter().zip(read_files) {
        let mut model = Scene::default();
        match file {
            Read::Model(loaded) => model = *loaded,
            Read::Terrain(file) => terrain_files.push(*file),
            Read::Place(file) => match named(path, file.place(&site))? {
                Placed::Model(placed) => (model, land.has_placed_models) = (*placed, true),
                Placed::Map(map) => land.map.get_or_insert_default().append(*map),
            },
        }
        models.push(model);
    }
    land.elevation = (!terrain_files.is_empty()).then(|| terrain::elevation(terrain_files, site.frame));
    Ok((models, Rest { origin, land }))
}

fn read(path: &Path, images: &ImageCache) -> Result<Read> {
    progress!("Reading {}", path.display());
    let file = match Kind::of(path) {
        Kind::Gltf => return Ok(Read::Model(gltf::load_file(path, images)?.into())),
        Kind::Obj => obj::read(path, images).map(|model| Read::Model(model.into())),
        Kind::OsmPbf => osm::read_pbf(path).map(Read::Place),
        Kind::OsmXml => osm::read_xml(path).map(Read::Place),
        Kind::OsmXmlGzip => osm::read_gzipped_xml(path).map(Read::Place),
        Kind::GeoJson => geojson::read(path).map(Read::Place),
        Kind::CityJson => cityjson::read(path).map(Read::Place),
        Kind::Tiles => tiles::read(path).map(Read::Place),
        Kind::Terrain => TerrainFile::read(path).map(|file| Read::Terrain(file.into())),
    };
    named(path, file)
}

fn named<T>(path: &Path, result: Checked<T>) -> Result<T> {
    result.map_err(|cause| Error::Input(about(Some(path), &cause)))
}

impl Rest {
    pub fn add_to(self, scene: &mut Scene) -> Checked<()> {
        scene.place.origin = self.origin;
        self.land.add_to(scene)
    }
}
