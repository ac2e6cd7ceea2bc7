//! The vertices that no level of detail may remove.

use super::drapes::drapes_within_mesh;
use crate::geometry::cluster::CLUSTER_TRIANGLES;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::terrain::{Laying, Terrain};
use crate::geometry::topology::border_welds;
use crate::geometry::union_find::UnionFind;
use crate::scene::Bounds;

/// A border is a mesh's outline if it has this many vertices, and spans this share of the mesh.
/// The foot of a house has fewer, and a window spans less.
const MIN_OUTLINE_VERTICES: usize = 32;
const MIN_OUTLINE_SPAN: f32 = 0.5;

pub(in crate::geometry) struct Locks {
    /// For each weld.
    pub(super) is_locked: Vec<bool>,
}

impl Locks {
    /// Locks the borders of a tile and of its materials, and the triangles where one surface lies on another.
    /// `kept` are further triangles that must stay as they are.
    pub fn find(mesh: &IndexedMesh, terrain: &Terrain, kept: &[u32]) -> Self {
        if mesh.triangles.len() <= CLUSTER_TRIANGLES {
            return Self { is_locked: vec![false; mesh.vertices.len()] };
        }
        let is_border = border_welds(mesh);
        let is_tile = terrain.relief.is_sheet() || terrain.ground.is_some();
        let mut is_locked = if is_tile { is_border } else { outlines(mesh, &is_border) };

        if is_tile {
            lock_between_materials(mesh, &mut is_locked);
            unlock_what_stands(mesh, terrain, &mut is_locked);
        }

        for &triangle in kept.iter().chain(&drapes_within_mesh(mesh, terrain)) {
            for weld in mesh.triangles[triangle as usize].welds(&mesh.vertices) {
                is_locked[weld as usize] = true;
            }
        }
        Self { is_locked }
    }
}

/// The foot of a house is a border and its eaves lie between materials, but no other tile meets them.
fn unlock_what_stands(mesh: &IndexedMesh, terrain: &Terrain, is_locked: &mut [bool]) {
    // A part that spans much of the tile is more than a house, and may well reach its edge.
    const MAX_SPAN: f32 = 0.25;
    let max_span = MAX_SPAN * mesh.bounds().half_size().max_element();
    let is_house = |part: &&[u32]| {
        terrain.layings[part[0] as usize] == Laying::Stands
            && mesh.bounds_of(part).half_size().max_element() <= max_span
    };
    let houses = terrain.parts.iter().filter(is_house);
    for weld in houses.flatten().flat_map(|&index| mesh.triangles[index as usize].welds(&mesh.vertices)) {
        is_locked[weld as usize] = false;
    }
}

/// A road that is cut into level ground costs the simplifier nothing to lose, and yet has other snow.
fn lock_between_materials(mesh: &IndexedMesh, is_locked: &mut [bool]) {
    let mut first_material = vec![None; is_locked.len()];
    for triangle in &mesh.triangles {
        let material = triangle.flags.material();
        for weld in triangle.welds(&mesh.vertices).map(|weld| weld as usize) {
            is_locked[weld] |= *first_material[weld].get_or_insert(material) != material;
        }
    }
}

/// The welds of the long borders, such as those of a cliff, a tunnel or a scanned block of houses.
fn outlines(mesh: &IndexedMesh, is_border: &[bool]) -> Vec<bool> {
    let mut loops = UnionFind::new(is_border.len());
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.welds(&mesh.vertices);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if is_border[from as usize] && is_border[to as usize] {
                loops.join(from, to);
            }
        }
    }
    let border = (0..is_border.len() as u32).filter(|&weld| is_border[weld as usize]);
    let mut by_loop: Vec<(u32, u32)> = border.map(|weld| (loops.find(weld), weld)).collect();
    by_loop.sort_unstable();

    let min_span = MIN_OUTLINE_SPAN * mesh.bounds().half_size().max_element();
    let mut is_outline = vec![false; is_border.len()];
    for of_loop in by_loop.chunk_by(|(a, _), (b, _)| a == b) {
        // A weld is the index of one of its vertices.
        let welds = || of_loop.iter().map(|&(_, weld)| weld as usize);
        let span = Bounds::around(welds().map(|weld| mesh.vertices[weld].position)).half_size().max_element();
        if of_loop.len() >= MIN_OUTLINE_VERTICES && span >= min_span {
            welds().for_each(|weld| is_outline[weld] = true);
        }
    }
    is_outline
}

#[cfg(test)]
mod tests {
    use crate::geometry::triangle::area;
    use crate::geometry::{MaterialSampler, MeshGeometry};
    use crate::scene::{Material, Mesh, Primitive, Scene};
    use glam::vec3;

    #[test]
    fn a_road_in_level_ground_keeps_its_area_at_every_level() {
        const SIDE: u32 = 40;
        let mut primitives = Vec::new();
        for (x, z) in (0..SIDE).flat_map(|z| (0..SIDE).map(move |x| (x, z))) {
            let part = Primitive::of_material(&mut primitives, u32::from(x == z || x == 17));
            let corners = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)];
            part.positions.extend(corners.map(|(dx, dz)| vec3((x + dx) as f32, 0.0, (z + dz) as f32)));
            part.indices = (0..part.positions.len() as u32).collect();
        }
        let scene = Scene { materials: vec![Material::default(); 2], ..Scene::default() };
        let mesh = Mesh { name: "tile".into(), primitives };
        let geometry = MeshGeometry::of_whole_mesh(&mesh, &MaterialSampler::new(&scene));
        assert!(geometry.clusters.iter().any(|cluster| cluster.level == 2));
        for max_count in [3200, 1700, 900, 0] {
            let drawn =
                geometry.triangles_within(max_count).into_iter().map(|it| geometry.triangles[it as usize]);
            let of_road = drawn.filter(|triangle| triangle.flags.material() == 1);
            let road_area: f32 = of_road.map(|triangle| area(triangle.positions(&geometry.vertices))).sum();
            assert!((road_area - (2 * SIDE - 1) as f32).abs() < 0.01, "{road_area} within {max_count}");
        }
    }
}
