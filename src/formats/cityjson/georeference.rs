//! Takes a file's coordinates, which have z up, to the scene's.

use super::model::{Model, Object, TemplateCopy};
use super::roles::Class;
use crate::formats::polygons::{area_normal, bounds_of, is_in_range};
use crate::formats::report::Checked;
use crate::place::{AxisOrder, Crs, MapFrame, middle_of};
use crate::scene::{LatLon, WorldBounds};
use glam::{DAffine3, DMat3, DVec3, Vec3Swizzles};
use rayon::prelude::*;

/// East stays x, north becomes -z, and up becomes y.
pub const Y_UP_FROM_Z_UP: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);

pub enum Georeference {
    /// Metres from no known place.
    Local {
        middle: DVec3,
    },
    OnEarth {
        crs: Box<Crs>,
        order: AxisOrder,
        middle: Option<LatLon>,
    },
}

impl Georeference {
    pub fn new(crs: Option<Crs>, model: &Model) -> Checked<Self> {
        let is_geographic = crs.as_ref().is_some_and(Crs::is_geographic);
        let bounds_in_file = |object: &Object| {
            let anchors = object.copies.iter().map(|copy| position_in_file(copy, model, is_geographic));
            bounds_of(object.surfaces.corners(&model.vertices).chain(anchors))
        };
        let boxes = model.objects.par_iter().map(bounds_in_file);
        let boxes: Vec<WorldBounds> = boxes.filter(|bounds| bounds.min.is_finite()).collect();
        let Some(crs) = crs else {
            let middle =
                boxes.into_iter().reduce(WorldBounds::union).unwrap_or(WorldBounds::point(DVec3::ZERO));
            return Ok(Self::Local { middle: middle.center().with_z(0.0) });
        };

        let sample = boxes.get(boxes.len() / 2).map_or(DVec3::ZERO, WorldBounds::center);
        let order = crs.axis_order(sample.xy()).unwrap_or_else(|| order_by_winding(model));
        let corners = boxes.par_iter().flat_map_iter(|bounds| [bounds.min, bounds.max]);
        let places: Vec<LatLon> =
            corners.filter_map(|corner| Some(crs.locate(east_first(corner, order))?.0)).collect();
        let middle = middle_of(places.iter().copied());
        if middle.is_none() && !boxes.is_empty() {
            return Err(format!("its coordinates, such as {sample:.3}, do not fit its reference system"));
        }
        Ok(Self::OnEarth { crs: crs.into(), order, middle })
    }

    pub fn middle(&self) -> Option<LatLon> {
        match self {
            Self::Local { .. } => None,
            Self::OnEarth { middle, .. } => *middle,
        }
    }

    /// NaN for a point that is off the map.
    pub fn to_scene(&self, point: DVec3, frame: &MapFrame) -> DVec3 {
        if !is_in_range(point) {
            return DVec3::NAN;
        }
        match self {
            Self::Local { middle } => Y_UP_FROM_Z_UP * (point - middle),
            Self::OnEarth { crs, order, .. } => {
                let on_map =
                    |(place, height)| frame.to_map(place).map(|map| DVec3::new(map.x, height, map.y));
                crs.locate(east_first(point, *order)).and_then(on_map).unwrap_or(DVec3::NAN)
            }
        }
    }

    /// Places a template in the scene, with the turn and the scale that the file's grid has there.
    pub fn scene_from_template(&self, copy: &TemplateCopy, model: &Model, frame: &MapFrame) -> DAffine3 {
        let is_geographic = matches!(self, Self::OnEarth { crs, .. } if crs.is_geographic());
        let point = position_in_file(copy, model, is_geographic);
        let position = self.to_scene(point, frame);
        if is_geographic {
            // Nobody models a tree in degrees.
            return DAffine3::from_mat3_translation(Y_UP_FROM_Z_UP, position) * copy.anchor_from_template;
        }
        let [x, y, z] = DVec3::AXES.map(|axis| self.to_scene(point + axis, frame) - position);
        DAffine3::from_mat3_translation(
            DMat3::from_cols(x, y, z) * copy.anchor_from_template.matrix3,
            position,
        )
    }
}

/// Some writers leave the anchor at zero, and have the whole position in the matrix.
fn position_in_file(copy: &TemplateCopy, model: &Model, is_geographic: bool) -> DVec3 {
    let anchor = model.vertices[copy.anchor as usize];
    if is_geographic { anchor } else { anchor + copy.anchor_from_template.translation }
}

fn east_first(point: DVec3, order: AxisOrder) -> DVec3 {
    match order {
        AxisOrder::EastFirst => point,
        AxisOrder::NorthFirst => point.yxz(),
    }
}

/// Swapped axes mirror a model, which turns its buildings inside out and its land upside down.
fn order_by_winding(model: &Model) -> AxisOrder {
    let vote = |object: &Object| {
        let bounds = bounds_of(object.surfaces.corners(&model.vertices));
        // Any level gives a solid's volume. From one below it, an open surface counts by the way it faces.
        let is_solid = object.class == Class::Structure && bounds.size().z > 0.0;
        let level = if is_solid { bounds.min.z } else { bounds.min.z - 1.0 };
        let outlines = object.surfaces.list.iter().map(|it| it.positions(&model.vertices).swap_remove(0));
        let volume: f64 = outlines.map(|ring| area_normal(&ring).z * (ring[0].z - level)).sum();
        i64::from(volume > 0.0) - i64::from(volume < 0.0)
    };
    let votes: i64 = model.objects.par_iter().map(vote).sum();
    if votes > 0 { AxisOrder::EastFirst } else { AxisOrder::NorthFirst }
}
