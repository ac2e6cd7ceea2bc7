//! Finds sky domes and sky boxes, which are drawn but must not keep out the sun and the snow.

use super::batches::BATCH;
use super::{AlphaMode, Bounds, Instance, Material, Mesh, Primitive, Scene};
use glam::{Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

/// A sky is wider than this, in metres.
const MIN_SKY_WIDTH: f32 = 100.0;
/// Skies inside skies, such as layers of cloud, are followed this deep.
const MAX_NESTED_SKIES: usize = 4;
/// Things may reach through a sky by this share of its size, as ground that ends at the horizon does.
const ENCLOSURE_SLACK: f32 = 0.02;
/// The rim of a half dome may be above the middle of what it holds by this share of its height.
const RIM_SLACK: f32 = 0.05;
/// A hole in a sky may reach this far from its middle, in radians.
const MAX_HOLE_ANGLE: f32 = 0.05;

/// What the search needs to know of a mesh.
struct Outline {
    /// Around the parts that block light. It is empty if there are none.
    bounds: Bounds,
    may_be_sky: bool,
}

impl Outline {
    const NONE: Self = Self { bounds: Bounds::EMPTY, may_be_sky: false };
}

impl Scene {
    /// The meshes that are backdrops, in order: those over 100 m across that face inward and enclose all
    /// else, and those whose materials all say so. [`Material::backdrop`] overrules this for its own triangles.
    pub(crate) fn backdrops(&self) -> Vec<u32> {
        self.backdrops_among(&self.blocking_bounds())
    }

    /// For each mesh, a box around the parts that block light unless it is found to be a sky.
    /// Added ground reaches through any sky, so its box is empty.
    pub(super) fn blocking_bounds(&self) -> Vec<Bounds> {
        let of_mesh = |(index, mesh): (usize, &Mesh)| {
            if self.place.is_surroundings(index) { Bounds::EMPTY } else { self.solid_bounds(mesh, false) }
        };
        self.meshes.par_iter().enumerate().map(of_mesh).collect()
    }

    /// A box around the parts of a mesh that are neither hidden nor backdrops.
    pub(super) fn solid_bounds(&self, mesh: &Mesh, is_backdrop: bool) -> Bounds {
        mesh.union_over_primitives(|primitive| {
            let material = self.materials.get(primitive.material as usize);
            let is_solid = material.is_none_or(|it| !it.hidden && !it.backdrop.unwrap_or(is_backdrop));
            if is_solid { primitive.bounds() } else { Bounds::EMPTY }
        })
    }

    /// As [`backdrops`](Self::backdrops), for a caller that has the [boxes](Self::blocking_bounds) already.
    pub(super) fn backdrops_among(&self, blocking_bounds: &[Bounds]) -> Vec<u32> {
        let declared = self.meshes.par_iter().positions(|mesh| self.is_declared_backdrop(mesh));
        let mut backdrops: Vec<u32> = declared.map(|index| index as u32).collect();
        let with_bounds = self.meshes.par_iter().zip(blocking_bounds);
        let mut outlines: Vec<Outline> =
            with_bounds.map(|(mesh, &bounds)| self.outline(mesh, bounds)).collect();
        for depth in 0..MAX_NESTED_SKIES {
            let Some(sky) = self.outermost_sky(&outlines) else { break };
            // A hall under a sky dome encloses all else too, but it is solid and lit.
            if depth > 0 && !self.looks_like_sky(&self.meshes[sky as usize]) {
                break;
            }
            outlines[sky as usize] = Outline::NONE;
            backdrops.push(sky);
        }
        backdrops.sort_unstable();
        backdrops
    }

    fn visible_parts<'a>(&'a self, mesh: &'a Mesh) -> impl Iterator<Item = (&'a Primitive, &'a Material)> {
        mesh.primitives.iter().filter_map(|primitive| {
            let material = self.materials.get(primitive.material as usize)?;
            (!material.hidden).then_some((primitive, material))
        })
    }

    fn is_declared_backdrop(&self, mesh: &Mesh) -> bool {
        let mut parts = self.visible_parts(mesh).peekable();
        parts.peek().is_some() && parts.all(|(_, material)| material.backdrop == Some(true))
    }

    fn looks_like_sky(&self, mesh: &Mesh) -> bool {
        self.visible_parts(mesh).all(|(_, material)| material.unlit || material.alpha != AlphaMode::Opaque)
    }

    fn outline(&self, mesh: &Mesh, bounds: Bounds) -> Outline {
        let is_undecided = self.visible_parts(mesh).any(|(_, material)| material.backdrop.is_none());
        Outline {
            bounds,
            may_be_sky: is_undecided && !bounds.is_empty() && self.faces_point(mesh, bounds.center()),
        }
    }

    /// Whether all of the mesh is seen from `point`. A double-sided one may be wound either way, but not both
    /// ways, as thick walls are.
    fn faces_point(&self, mesh: &Mesh, point: Vec3) -> bool {
        let all_face = |side: f32| {
            self.visible_parts(mesh).all(|(primitive, _)| {
                primitive.indices.par_chunks(3 * BATCH).all(|indices| {
                    triangles(primitive, indices).all(|triangle| !is_seen_from_behind(triangle, point, side))
                })
            })
        };
        all_face(1.0)
            || (self.visible_parts(mesh).all(|(_, material)| material.double_sided) && all_face(-1.0))
    }

    /// The mesh of the widest instance, if that is a sky around all the others.
    fn outermost_sky(&self, outlines: &[Outline]) -> Option<u32> {
        if !outlines.par_iter().any(|outline| outline.may_be_sky) {
            return None;
        }
        let placed = |instance: &Instance| {
            outlines[instance.mesh as usize].bounds.transformed(&instance.scene_from_mesh)
        };
        let instances =
            || self.instances.par_iter().filter(|instance| (instance.mesh as usize) < outlines.len());
        let candidates = instances().filter(|instance| outlines[instance.mesh as usize].may_be_sky);
        let radius = |bounds: &Bounds| bounds.half_size().length();
        let (sky, shell) = candidates
            .map(|instance| (instance, placed(instance)))
            .max_by(|(_, a), (_, b)| radius(a).total_cmp(&radius(b)))?;
        let is_wide = 2.0 * shell.half_size().xz().max_element() > MIN_SKY_WIDTH;
        // Two copies of a mesh are parts of a kit.
        if !is_wide || instances().filter(|instance| instance.mesh == sky.mesh).count() > 1 {
            return None;
        }

        let others =
            || instances().filter(|other| other.mesh != sky.mesh).map(placed).filter(|it| !it.is_empty());
        if !box_encloses(&shell, &others().reduce(|| Bounds::EMPTY, Bounds::union)) {
            return None;
        }
        // A dome leaves the corners of its box outside.
        let remoteness = |point: &Vec3| ((*point - shell.center()) / shell.half_size()).xz().length();
        let remotest =
            others().map(|it| it.center()).max_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))?;
        let is_closed = skyward_directions().all(|direction| self.blocks(sky, shell.center(), direction));
        (is_closed && self.blocks(sky, remotest, Vec3::Y)).then_some(sky.mesh)
    }

    /// Whether the instance lies in that direction. Spheres often have small holes at their poles, so a second ray
    /// passes beside the first.
    fn blocks(&self, instance: &Instance, origin: Vec3, direction: Vec3) -> bool {
        let direction = direction.normalize();
        let beside = direction + direction.any_orthonormal_vector() * MAX_HOLE_ANGLE;
        let parts = self.visible_parts(&self.meshes[instance.mesh as usize]);
        parts.flat_map(|(primitive, _)| triangles(primitive, &primitive.indices)).any(|triangle| {
            let around_origin =
                triangle.map(|corner| instance.scene_from_mesh.transform_point3(corner) - origin);
            is_in_direction(around_origin, direction) || is_in_direction(around_origin, beside)
        })
    }
}

/// The triangles of some of a primitive's `indices`. The scene has not been checked yet, so bad ones are skipped.
fn triangles(primitive: &Primitive, indices: &[u32]) -> impl Iterator<Item = [Vec3; 3]> {
    let position = |index: u32| primitive.positions.get(index as usize).copied();
    let indices = indices.as_chunks().0.iter();
    indices.filter_map(move |&[a, b, c]| Some([position(a)?, position(b)?, position(c)?]))
}

/// `side` is -1 to take the back for the front.
fn is_seen_from_behind([a, b, c]: [Vec3; 3], point: Vec3, side: f32) -> bool {
    // Rounding turns the slivers at a sphere's poles any way.
    const MIN_RELATIVE_VOLUME: f32 = 1e-7;
    let volume = (b - a).cross(c - a).dot(point - a);
    volume * side < -MIN_RELATIVE_VOLUME * point.distance(a).powi(3)
}

/// Anything may lie below, since a half dome is open there. A roof that hovers over the rest encloses nothing.
fn box_encloses(shell: &Bounds, contents: &Bounds) -> bool {
    let size = shell.max - shell.min;
    let room = shell.grown(size.max_element() * ENCLOSURE_SLACK);
    let fits = contents.max.cmple(room.max).all() && contents.min.xz().cmpge(room.min.xz()).all();
    let reaches_down = shell.min.y <= contents.center().y + size.y * RIM_SLACK;
    !contents.is_empty() && fits && reaches_down
}

/// All around the horizon, and halfway up from it.
fn skyward_directions() -> impl Iterator<Item = Vec3> {
    const HEADINGS: usize = 8;
    (0..HEADINGS).flat_map(|heading| {
        let (sin, cos) = (std::f32::consts::TAU * heading as f32 / HEADINGS as f32).sin_cos();
        [vec3(cos, 0.0, sin), vec3(cos, 1.0, sin)]
    })
}

/// Whether the ray from zero along `direction` meets the triangle, or all but meets it.
fn is_in_direction([a, b, c]: [Vec3; 3], direction: Vec3) -> bool {
    // Rays along the axes meet most domes exactly on an edge.
    const EDGE_SLACK: f32 = 1e-2;
    let volumes = vec3(direction.dot(b.cross(c)), direction.dot(c.cross(a)), direction.dot(a.cross(b)));
    let weights = volumes / volumes.element_sum();
    let hit = a * weights.x + b * weights.y + c * weights.z;
    weights.cmpge(Vec3::splat(-EDGE_SLACK)).all() && hit.dot(direction) > 0.0
}
