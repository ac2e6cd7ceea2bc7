//! Reads one feature, or a geometry that stands alone.

use super::properties;
use crate::formats::osm::features::{AreaFeature, Features, Name, id_of_position};
use crate::formats::osm::meaning::{Area, Line, Point};
use crate::formats::osm::tags::Tags;
use crate::formats::report::Checked;
use crate::place::Crs;
use crate::scene::LatLon;
use geojson::{Geometry, GeometryValue, PolygonType, Position};
use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

/// It asks less than the standard: writers leave out `type`, and give `[]` for no properties.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a feature")]
struct Feature {
    r#type: String,
    geometry: Option<Geometry>,
    properties: Value,
}

/// What `text` has to draw, or else its fault.
pub fn read(index: usize, text: &str, crs: Option<&Crs>) -> Features {
    let name = Name("feature", index as i64);
    try_read(name, text, crs).unwrap_or_else(|fault| Features {
        faults: vec![format!("{name} is left out: {fault}")],
        ..Features::default()
    })
}

fn try_read(name: Name, text: &str, crs: Option<&Crs>) -> Checked<Features> {
    let not_geojson = |error| format!("it is not GeoJSON: {error}");
    let mut feature: Feature = serde_json::from_str(text).map_err(not_geojson)?;
    if feature.geometry.is_none() && feature.r#type != "Feature" {
        feature.geometry = serde_json::from_str(text).map_err(not_geojson)?;
    }
    let tags = properties::tags(&feature.properties);
    let mut reader = Reader { name, crs, tags, polygons: Vec::new(), features: Features::default() };
    if let Some(geometry) = &feature.geometry {
        reader.add(geometry)?;
    }
    reader.finish()
}

struct Reader<'a> {
    name: Name,
    crs: Option<&'a Crs>,
    tags: Tags<'static>,
    /// Together they are one area.
    polygons: Vec<&'a PolygonType>,
    features: Features,
}

impl<'a> Reader<'a> {
    fn add(&mut self, geometry: &'a Geometry) -> Checked<()> {
        match &geometry.value {
            GeometryValue::Point { coordinates } => self.add_points(std::slice::from_ref(coordinates))?,
            GeometryValue::MultiPoint { coordinates } => self.add_points(coordinates)?,
            GeometryValue::LineString { coordinates } => self.add_lines([coordinates])?,
            GeometryValue::MultiLineString { coordinates } => self.add_lines(coordinates)?,
            GeometryValue::Polygon { coordinates } => self.polygons.push(coordinates),
            GeometryValue::MultiPolygon { coordinates } => self.polygons.extend(coordinates),
            GeometryValue::GeometryCollection { geometries } => {
                geometries.iter().try_for_each(|geometry| self.add(geometry))?;
            }
        }
        Ok(())
    }

    fn add_points(&mut self, coordinates: &[Position]) -> Checked<()> {
        let Some(point) = Point::of(&self.tags) else { return Ok(()) };
        let positions = self.positions(coordinates)?;
        self.features.points.extend(positions.into_iter().map(|position| (point, position)));
        Ok(())
    }

    fn add_lines(&mut self, paths: impl IntoIterator<Item = &'a Vec<Position>>) -> Checked<()> {
        let Some(line) = Line::of(&self.tags) else { return Ok(()) };
        for path in paths {
            let positions = self.positions(path)?;
            self.features.lines.push((line.clone(), positions));
        }
        Ok(())
    }

    fn finish(mut self) -> Checked<Features> {
        let polygons = std::mem::take(&mut self.polygons);
        if polygons.is_empty() {
            return Ok(self.features);
        }
        properties::assume_building(&mut self.tags);
        let Some(area) = Area::of(&self.tags) else {
            // Converters make polygons of roundabouts, and of the coasts of islands.
            self.add_lines(polygons.into_iter().flatten())?;
            return Ok(self.features);
        };
        let mut outlines = Vec::new();
        let mut holes = Vec::new();
        for (index, ring) in polygons.into_iter().flat_map(|rings| rings.iter().enumerate()) {
            let list = if index == 0 { &mut outlines } else { &mut holes };
            list.push(self.positions(ring)?);
        }
        let id = id_of_position(*outlines.iter().flatten().next().ok_or("its polygon is empty")?);
        self.features.areas.push(AreaFeature { name: self.name, id, area, outlines, holes, is_cut: false });
        Ok(self.features)
    }

    fn positions(&self, coordinates: &[Position]) -> Checked<Vec<LatLon>> {
        coordinates.iter().map(|position| self.position(position)).collect()
    }

    fn position(&self, position: &Position) -> Checked<LatLon> {
        let &[x, y] = position.as_slice().first_chunk().ok_or("a position has fewer than two numbers")?;
        match self.crs {
            Some(crs) => {
                crs.to_lat_lon(DVec2::new(x, y)).ok_or_else(|| format!("[{x:?}, {y:?}] is beyond its `crs`"))
            }
            None => LatLon::new(y, x).ok_or_else(|| {
                format!(
                    "[{x:?}, {y:?}] is not a longitude and a latitude; projected coordinates need a `crs` \
                     member, or `ogr2ogr -t_srs EPSG:4326`"
                )
            }),
        }
    }
}
