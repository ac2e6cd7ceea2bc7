//! Reads CityJSON and CityJSONSeq.
//!
//! [`parse`] turns the text into documents, and [`model`] gathers the surfaces that [`detail`] chooses from
//! them. Once the scene's origin is known, [`placing`] sets them on the map and [`meshing`] makes triangles.

mod detail;
mod georeference;
mod looks;
mod meshing;
mod model;
mod parse;
mod placing;
mod roles;
mod schema;
mod surfaces;

use super::encoding::decode_text;
use super::report::Checked;
use super::uri::read_file;
use crate::place::{PlaceFile, Placed, Site};
use crate::scene::LatLon;
use georeference::Georeference;
use model::Model;
use std::path::{Path, PathBuf};

struct CityJsonFile {
    path: PathBuf,
    model: Model,
    georeference: Georeference,
    credit: String,
}

pub fn read(path: &Path) -> Checked<Box<dyn PlaceFile>> {
    let bytes = read_file(path, None)?;
    let text = decode_text(&bytes);
    let text = super::json::as_plain_json(&text);
    let documents = parse::documents(&text)?;
    let crs = parse::reference_system(&documents)?;
    let credit = documents[0].credit();
    let model = Model::gather(documents, path)?;
    let georeference = Georeference::new(crs, &model)?;
    Ok(Box::new(CityJsonFile { path: path.into(), model, georeference, credit }))
}

impl PlaceFile for CityJsonFile {
    fn middle(&self) -> Option<LatLon> {
        self.georeference.middle()
    }

    fn place(self: Box<Self>, site: &Site) -> Checked<Placed> {
        let mut scene = placing::place(&self.path, &self.model, &self.georeference, site)?;
        scene.place.add_credit(&self.credit);
        Ok(Placed::Model(scene.into()))
    }
}
