//! Where an i3dm tile puts the copies of its model.

use super::feature_table::FeatureTable;
use super::volume::is_on_earth;
use crate::formats::report::Checked;
use crate::place::{MapFrame, geodetic};
use glam::{DAffine3, DMat3, DVec2, DVec3, U16Vec2, U16Vec3, Vec2Swizzles, Vec3};

const QUANTIZED_RANGE: f64 = u16::MAX as f64;

/// The columns of a feature table, decoded.
pub struct Instances {
    positions: Vec<DVec3>,
    /// Where the model's x and y point.
    rights_and_ups: Option<(Vec<DVec3>, Vec<DVec3>)>,
    is_east_north_up: bool,
    scales: Option<Vec<f32>>,
    stretches: Option<Vec<Vec3>>,
}

impl Instances {
    pub fn new(table: &FeatureTable) -> Checked<Self> {
        let count = table.instance_count()?;
        let center = table.center()?;
        let rights = directions(table, "NORMAL_RIGHT", count)?;
        let ups = directions(table, "NORMAL_UP", count)?;
        Ok(Self {
            positions: positions(table, count)?.into_iter().map(|position| center + position).collect(),
            rights_and_ups: rights.zip(ups),
            is_east_north_up: table.is_set("EAST_NORTH_UP"),
            scales: table.column("SCALE", count)?,
            stretches: table.column("SCALE_NON_UNIFORM", count)?,
        })
    }

    /// The one copy that any other kind of tile has.
    pub fn one_at(position: DVec3) -> Self {
        Self {
            positions: vec![position],
            rights_and_ups: None,
            is_east_north_up: false,
            scales: None,
            stretches: None,
        }
    }

    pub fn count(&self) -> usize {
        self.positions.len()
    }

    /// For each instance, the map from its model, with Z up, to the world.
    pub fn transforms(&self, world_from_tile: DAffine3) -> impl Iterator<Item = DAffine3> {
        self.positions.iter().enumerate().map(move |(index, &position)| {
            let rotation = match &self.rights_and_ups {
                Some((rights, ups)) => {
                    DMat3::from_cols(rights[index], ups[index], rights[index].cross(ups[index]))
                }
                None if self.is_east_north_up => east_north_up(position, &world_from_tile),
                None => DMat3::IDENTITY,
            };
            let scale = self.scales.as_ref().map_or(1.0, |all| all[index]);
            let stretch = self.stretches.as_ref().map_or(Vec3::ONE, |all| all[index]);
            let matrix = rotation * DMat3::from_diagonal((scale * stretch).as_dvec3());
            world_from_tile * DAffine3::from_mat3_translation(matrix, position)
        })
    }
}

fn positions(table: &FeatureTable, count: usize) -> Checked<Vec<DVec3>> {
    if let Some(positions) = table.column::<Vec3>("POSITION", count)? {
        return Ok(positions.into_iter().map(Vec3::as_dvec3).collect());
    }
    let quantized = table.column::<U16Vec3>("POSITION_QUANTIZED", count)?.ok_or("POSITION is missing")?;
    let offset = table.vector("QUANTIZED_VOLUME_OFFSET")?.ok_or("QUANTIZED_VOLUME_OFFSET is missing")?;
    let scale = table.vector("QUANTIZED_VOLUME_SCALE")?.ok_or("QUANTIZED_VOLUME_SCALE is missing")?;
    Ok(quantized.into_iter().map(|steps| offset + steps.as_dvec3() * scale / QUANTIZED_RANGE).collect())
}

fn directions(table: &FeatureTable, name: &str, count: usize) -> Checked<Option<Vec<DVec3>>> {
    if let Some(directions) = table.column::<Vec3>(name, count)? {
        return Ok(Some(directions.into_iter().map(Vec3::as_dvec3).collect()));
    }
    let encoded = table.column::<U16Vec2>(&format!("{name}_OCT32P"), count)?;
    Ok(encoded.map(|all| all.into_iter().map(decode_octahedral).collect()))
}

/// The square is an octahedron seen from above, with its lower faces folded out into the corners.
fn decode_octahedral(encoded: U16Vec2) -> DVec3 {
    let point: DVec2 = encoded.as_dvec2() / QUANTIZED_RANGE * 2.0 - 1.0;
    let z = 1.0 - point.abs().element_sum();
    let unfolded = if z < 0.0 { (1.0 - point.yx().abs()).copysign(point) } else { point };
    unfolded.extend(z).normalize()
}

/// Those three directions at `position`, in the tile's coordinates.
fn east_north_up(position: DVec3, world_from_tile: &DAffine3) -> DMat3 {
    let in_world = world_from_tile.transform_point3(position);
    if !is_on_earth(in_world, 0.0) {
        return DMat3::IDENTITY;
    }
    let (point, _) = geodetic(in_world);
    let earth_from_map = MapFrame::new(point).rotation_at(point).transpose();
    let tile_from_map = world_from_tile.matrix3.inverse() * earth_from_map;
    let [east, north, up] =
        [DVec3::X, DVec3::NEG_Z, DVec3::Y].map(|axis| (tile_from_map * axis).normalize_or_zero());
    DMat3::from_cols(east, north, up)
}
