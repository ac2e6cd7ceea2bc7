//! Chimneys and lift housings, which keep a snowy roof from being a blank sheet. They are instances.

use super::design::Design;
use super::facades::Facade;
use super::shell::Shell;
use crate::city::models::paint::{SLATE, STONE};
use crate::city::models::{Builder, Substance, level_ring};
use crate::city::placing::stand;
use crate::place::map::RoofShape;
use crate::scene::{Instance, Mesh};
use glam::{Vec2, Vec3, vec3};

/// Indices into [`meshes`].
const CHIMNEY: u32 = 0;
const HOUSING: u32 = 1;
const SOOTY_BRICK: u32 = 0x6E5048;
/// In square metres: a roof has about one for each so much, on faces of at least that size.
const AREA_PER_CHIMNEY: f32 = 85.0;
const AREA_PER_HOUSING: f32 = 450.0;
const MIN_PITCHED_FACE: f32 = 9.0;
const MIN_FLAT_FACE: f32 = 70.0;
/// A chimney stands this share of the way from a face's middle to its highest corner.
const TOWARD_RIDGE: f32 = 0.5;
/// A face is a sliver if its area is less than this share of its longest side, squared.
const MIN_PLUMPNESS: f32 = 0.07;

/// A chimney, and then a housing. Each reaches down into the roof.
pub fn meshes() -> [Mesh; 2] {
    [
        capped_box("chimney", SOOTY_BRICK, Vec2::new(0.5, 0.32), 1.35),
        capped_box("lift housing", STONE, Vec2::new(1.7, 1.3), 2.1),
    ]
}

fn capped_box(name: &str, color: u32, half_size: Vec2, height: f32) -> Mesh {
    // In metres.
    const DEPTH_IN_ROOF: f32 = 0.7;
    const CAP_OVERHANG: f32 = 0.08;
    const CAP_THICKNESS: f32 = 0.12;
    let top = height + CAP_THICKNESS;
    let slate = Substance::Roof.painted(SLATE);
    let mut builder = Builder::new(0);
    builder.loft(Substance::Wall.painted(color), half_size, &[(0.0, -DEPTH_IN_ROOF), (0.0, height)]);
    builder.loft(slate, half_size, &[(0.0, height), (CAP_OVERHANG, height), (CAP_OVERHANG, top)]);
    builder.face(slate, &level_ring(half_size + CAP_OVERHANG, top));
    builder.finish(name)
}

/// Instances of [`meshes`], relative to the building.
pub fn on_roof(shell: &Shell, design: &Design) -> Vec<Instance> {
    let is_home = matches!(design.facade, Some(Facade::House | Facade::Flats | Facade::Shops));
    let (mesh, area_for_each, min_area, toward_ridge) = match design.shape {
        RoofShape::Flat if is_home || design.facade == Some(Facade::Office) => {
            (HOUSING, AREA_PER_HOUSING, MIN_FLAT_FACE, 0.0)
        }
        RoofShape::Gabled | RoofShape::Hipped | RoofShape::Mansard if is_home => {
            (CHIMNEY, AREA_PER_CHIMNEY, MIN_PITCHED_FACE, TOWARD_RIDGE)
        }
        _ => return Vec::new(),
    };
    let mut random = design.random;
    let roof = shell.primitives.iter().filter(|part| part.material == Substance::Roof as u32);
    let corners: Vec<Vec3> = roof.flat_map(|part| part.corners()).collect();
    let on_face = |&[a, b, c]: &[Vec3; 3]| {
        let area = (b - a).cross(c - a).y / 2.0;
        let longest = vec3(a.distance(b), b.distance(c), c.distance(a)).max_element();
        let has_room = area >= min_area.max(MIN_PLUMPNESS * longest * longest);
        let highest = [a, b, c].into_iter().max_by(|a, b| a.y.total_cmp(&b.y))?;
        let position = ((a + b + c) / 3.0).lerp(highest, toward_ridge);
        let size = vec3(random.between(0.8, 1.4), random.between(0.8, 1.1), 1.0);
        (has_room && random.chance(area / area_for_each))
            .then(|| stand(mesh, position, design.frame.along.as_vec2(), size))
    };
    corners.as_chunks().0.iter().filter_map(on_face).collect()
}
