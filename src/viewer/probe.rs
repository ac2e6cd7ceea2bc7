//! Finds where a tool touches the scene: on the surface that carries the snow, not on the snow, which it changes.

use super::pick::{Hit, Picker, Ray};
use crate::Scene;
use glam::{DVec3, Vec3Swizzles};

/// The cosine of 70 degrees. No snow lies on anything steeper.
const MIN_NORMAL_Y: f64 = 0.34;
/// One surface may have steps of this many metres, and bend away from its plane by this share of a distance.
const MAX_STEP: f64 = 1.0;
const MAX_BEND: f64 = 0.25;
/// Between two spots, the surface is followed in strides of at least this many metres,
const MIN_STRIDE: f64 = 2.0;
/// and of at least this share of their distance from the eye.
const MIN_STRIDE_PER_DISTANCE: f64 = 0.02;
const MAX_STRIDES: usize = 32;

/// A place on a surface that can carry snow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub position: DVec3,
    pub normal: DVec3,
    /// The least and the greatest y of the surface on the way from the spot before.
    pub heights: [f64; 2],
}

impl Spot {
    /// Metres of rise for each level metre.
    pub fn slope(&self) -> f64 {
        self.normal.xz().length() / self.normal.y
    }
}

pub(super) struct Probe {
    pub rays: Vec<Ray>,
    /// The spot before the first ray's.
    pub from: Option<Spot>,
    /// Whether each spot is on the surface of the one before, even where something hides that.
    pub keeps_to_surface: bool,
    /// In metres.
    pub snow_depth: f64,
}

impl Probe {
    /// The spots of those rays that have one.
    pub fn run(&self, picker: &Picker, scene: &Scene) -> Vec<Spot> {
        let mut spots: Vec<Spot> = Vec::new();
        for ray in &self.rays {
            let last = spots.last().or(self.from.as_ref());
            // The user points at the top of the snow. Lowering the ray is the same as raising the scene.
            let lowered = Ray { origin: ray.origin - DVec3::Y * self.snow_depth, ..*ray };
            let hits = picker.hits(scene, &lowered);
            let hit = match last {
                Some(last) if self.keeps_to_surface => on_same_surface(&hits, last),
                _ => hits.first().filter(|hit| carries_snow(hit)),
            };
            let Some(hit) = hit else { continue };
            let start = last.map_or(hit.position, |last| last.position);
            let heights = heights_on_the_way(picker, scene, start, hit);
            spots.push(Spot { position: hit.position, normal: hit.normal, heights });
        }
        spots
    }
}

fn carries_snow(hit: &Hit) -> bool {
    hit.normal.y >= MIN_NORMAL_Y
}

/// The hit nearest to `last`, unless a jump leads there, as from a roof to the ground.
fn on_same_surface<'a>(hits: &'a [Hit], last: &Spot) -> Option<&'a Hit> {
    let continues = |hit: &&Hit| {
        let step = hit.position - last.position;
        let off_planes = step.dot(last.normal).abs().max(step.dot(hit.normal).abs());
        carries_snow(hit) && off_planes <= MAX_STEP + MAX_BEND * step.length()
    };
    let distance = |hit: &Hit| hit.position.distance(last.position);
    hits.iter().filter(continues).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Walks from `start` to `end`, since a hill or a hollow may lie between them.
fn heights_on_the_way(picker: &Picker, scene: &Scene, start: DVec3, end: &Hit) -> [f64; 2] {
    let length = start.xz().distance(end.position.xz());
    let min_stride = MIN_STRIDE.max(MIN_STRIDE_PER_DISTANCE * end.distance);
    let stride_count = ((length / min_stride) as usize).clamp(1, MAX_STRIDES);
    // No steeper than 45 degrees.
    let max_rise = MAX_STEP + length / stride_count as f64;

    let mut y = start.y;
    let mut low = y.min(end.position.y);
    let mut high = y.max(end.position.y);
    for stride in 1..stride_count {
        let place = start.lerp(end.position, stride as f64 / stride_count as f64);
        let down = Ray { origin: place.with_y(y + max_rise), direction: DVec3::NEG_Y };
        let rises = picker.hits(scene, &down).into_iter().filter(carries_snow).map(|hit| hit.position.y - y);
        let least_rise = rises.min_by(|a, b| a.abs().total_cmp(&b.abs()));
        y += least_rise.filter(|rise| rise.abs() <= max_rise).unwrap_or(0.0);
        low = low.min(y);
        high = high.max(y);
    }
    [low, high]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Instance, Material, Mesh, Primitive};
    use glam::{Affine3, dvec3, vec3};

    /// A strip along x through these x and y.
    fn strip(profile: &[[f32; 2]]) -> Primitive {
        let positions = profile.iter().flat_map(|&[x, y]| [vec3(x, y, -9.0), vec3(x, y, 9.0)]).collect();
        let quads = 0..profile.len() as u32 - 1;
        let indices = quads.flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 2 * quad + corner)).collect();
        Primitive { positions, indices, ..Default::default() }
    }

    /// Ground with a hill 4 m high at x = 30, and a bridge 3 m over it from x = 2 to 6.
    fn spots(rays: Vec<Ray>, keeps_to_surface: bool) -> Vec<Spot> {
        let ground = strip(&[[-9.0, 0.0], [20.0, 0.0], [30.0, 4.0], [40.0, 0.0], [60.0, 0.0]]);
        let primitives = vec![ground, strip(&[[2.0, 3.0], [6.0, 3.0]])];
        let scene = Scene {
            meshes: vec![Mesh { primitives, ..Default::default() }],
            materials: vec![Material::default()],
            instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
            ..Default::default()
        };
        Probe { rays, from: None, keeps_to_surface, snow_depth: 2.0 }.run(&Picker::new(&scene), &scene)
    }

    fn down_at(places: &[f64]) -> Vec<Ray> {
        places.iter().map(|&x| Ray { origin: dvec3(x, 20.0, 1.0), direction: DVec3::NEG_Y }).collect()
    }

    #[test]
    fn a_stroke_keeps_to_the_surface_where_it_began() {
        let heights = |places| -> Vec<f64> {
            spots(down_at(places), true).iter().map(|spot| spot.position.y.round()).collect()
        };
        assert_eq!(heights(&[1.0, 3.0, 5.0, 7.0]), [0.0; 4]);
        assert_eq!(heights(&[3.0, 5.0, 7.0, 4.0]), [3.0; 3]);
    }

    #[test]
    fn the_way_between_two_clicks_goes_under_a_bridge_and_over_a_hill() {
        let spots = spots(down_at(&[0.0, 10.0, 50.0]), false);
        assert_eq!([1, 2].map(|index| spots[index].heights.map(f64::round)), [[0.0, 0.0], [0.0, 4.0]]);
    }

    #[test]
    fn a_spot_lies_under_the_snow_that_the_ray_meets() {
        let ray = Ray { origin: dvec3(10.0, 5.0, 1.0), direction: dvec3(0.8, -0.6, 0.0) };
        assert!(spots(vec![ray], false)[0].position.abs_diff_eq(dvec3(14.0, 0.0, 1.0), 1e-6));
    }
}
