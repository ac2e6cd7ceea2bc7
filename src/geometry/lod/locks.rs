//! The vertices that no level of detail may remove.

use super::drapes::drapes_within_mesh;
use crate::geometry::cluster::CLUSTER_TRIANGLES;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::terrain::Terrain;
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
    /// Locks the borders that a neighbouring tile may share, and the triangles where one surface lies on another.
    /// `draped` are those that lie on or under other meshes.
    pub fn find(mesh: &IndexedMesh, terrain: &Terrain, draped: &[u32]) -> Self {
        if mesh.triangles.len() <= CLUSTER_TRIANGLES {
            return Self { is_locked: vec![false; mesh.vertices.len()] };
        }
        let is_border = border_welds(mesh);
        let is_tile = terrain.relief.is_sheet() || terrain.ground.is_some();
        let mut is_locked = if is_tile { is_border } else { outlines(mesh, &is_border) };

        let within_mesh =
            terrain.ground.as_ref().map(|ground| drapes_within_mesh(mesh, ground)).unwrap_or_default();
        for &triangle in draped.iter().chain(&within_mesh) {
            for weld in mesh.triangles[triangle as usize].welds(&mesh.vertices) {
                is_locked[weld as usize] = true;
            }
        }
        Self { is_locked }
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
