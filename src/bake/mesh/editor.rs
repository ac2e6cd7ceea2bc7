//! Collapses and flips the edges of a closed mesh, and keeps it manifold.

use super::sheet::edges;
use glam::Vec3;

pub struct Editor<'a> {
    positions: &'a [Vec3],
    triangles: Vec<[u32; 3]>,
    is_removed: Vec<bool>,
    /// The triangles around each vertex.
    fans: Vec<Vec<usize>>,
}

impl<'a> Editor<'a> {
    pub fn new(positions: &'a [Vec3], triangles: Vec<[u32; 3]>) -> Self {
        let mut fans = vec![Vec::new(); positions.len()];
        for (number, triangle) in triangles.iter().enumerate() {
            triangle.iter().for_each(|&corner| fans[corner as usize].push(number));
        }
        Self { positions, is_removed: vec![false; triangles.len()], triangles, fans }
    }

    pub fn finish(self) -> Vec<[u32; 3]> {
        let all = self.triangles.into_iter().zip(self.is_removed);
        all.filter(|(_, is_removed)| !is_removed).map(|(triangle, _)| triangle).collect()
    }

    pub fn fan(&self, vertex: u32) -> &[usize] {
        &self.fans[vertex as usize]
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|corner| self.positions[corner as usize])
    }

    /// Where a triangle would be once `vertex` has collapsed into `target`; `None` if it would be gone.
    pub fn corners_after(&self, triangle: usize, vertex: u32, target: u32) -> Option<[Vec3; 3]> {
        let corners = self.triangles[triangle];
        let moved = replaced(corners, vertex, target);
        (!corners.contains(&target)).then(|| moved.map(|corner| self.positions[corner as usize]))
    }

    pub fn distance(&self, a: u32, b: u32) -> f32 {
        self.positions[a as usize].distance(self.positions[b as usize])
    }

    /// The mesh is closed, so each neighbour comes next in one triangle.
    pub fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.fan(vertex).iter().map(move |&triangle| self.next_corner(triangle, vertex))
    }

    fn next_corner(&self, triangle: usize, vertex: u32) -> u32 {
        match self.triangles[triangle] {
            [first, next, _] if first == vertex => next,
            [_, second, next] if second == vertex => next,
            [next, _, _] => next,
        }
    }

    /// The link condition (Dey et al. 1999): the ends of the edge share only the neighbours of its two triangles.
    pub fn can_collapse(&self, vertex: u32, target: u32) -> bool {
        const FAN_OF_TETRAHEDRON: usize = 3;
        let is_tetrahedron = [vertex, target].iter().all(|&end| self.fan(end).len() <= FAN_OF_TETRAHEDRON);
        let is_shared = |neighbour: &u32| self.neighbours(vertex).any(|other| other == *neighbour);
        !is_tetrahedron && self.neighbours(target).filter(is_shared).count() == 2
    }

    pub fn collapse(&mut self, vertex: u32, target: u32) {
        for triangle in std::mem::take(&mut self.fans[vertex as usize]) {
            let corners = self.triangles[triangle];
            if corners.contains(&target) {
                self.is_removed[triangle] = true;
                corners.into_iter().for_each(|corner| self.leave_fan(triangle, corner));
            } else {
                self.triangles[triangle] = replaced(corners, vertex, target);
                self.fans[target as usize].push(triangle);
            }
        }
    }

    /// Rids the mesh of triangles that are narrower than `width`, by flipping their longest edges.
    pub fn flip_slivers(&mut self, width: f32) {
        for triangle in 0..self.triangles.len() {
            if !self.is_removed[triangle] && is_narrower(self.corners(triangle), width) {
                let length = |&[from, to]: &[u32; 2]| self.distance(from, to);
                let mut sides = edges(self.triangles[triangle]);
                sides.sort_by(|a, b| length(b).total_cmp(&length(a)));
                self.flip(triangle, sides[0]);
            }
        }
    }

    fn flip(&mut self, triangle: usize, [from, to]: [u32; 2]) {
        let Some(&twin) = self.fan(to).iter().find(|&&other| self.next_corner(other, to) == from) else {
            return;
        };
        let apex = self.next_corner(triangle, to);
        let twin_apex = self.next_corner(twin, from);
        if apex == twin_apex || self.neighbours(apex).any(|neighbour| neighbour == twin_apex) {
            return;
        }
        for (changed, old, new) in [(triangle, to, twin_apex), (twin, from, apex)] {
            self.triangles[changed] = replaced(self.triangles[changed], old, new);
            self.leave_fan(changed, old);
            self.fans[new as usize].push(changed);
        }
    }

    fn leave_fan(&mut self, triangle: usize, vertex: u32) {
        self.fans[vertex as usize].retain(|&other| other != triangle);
    }
}

/// Whether a triangle's height over its longest side is at most `width`.
pub fn is_narrower([a, b, c]: [Vec3; 3], width: f32) -> bool {
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length_squared() <= width * width * longest_squared
}

fn replaced(triangle: [u32; 3], old: u32, new: u32) -> [u32; 3] {
    triangle.map(|corner| if corner == old { new } else { corner })
}
