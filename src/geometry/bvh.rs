//! Builds the bounding volume hierarchies that `glsl/rays/trace.glsl` walks. Each node has up to four children.

use super::mesh_geometry::MeshGeometry;
use super::spatial_sort::sort_into_runs;
use super::triangle::{Triangle, TriangleFlags, centroid};
use super::vertex::Vertex;
use crate::glsl::{LEAF_COUNT_BITS, NodeRow, TREE_LEAF};
use crate::scene::Bounds;
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

const CHILDREN: usize = 4;
/// A split is looked for between so many slices of a box.
const BINS: usize = 12;
/// A leaf with more than this share of its node's area is offered a branch apart from the small ones.
const LARGE_LEAF_SHARE: f32 = 0.25;
/// From this depth on, nodes are split in the middle, which keeps any tree shallow.
const MAX_UNEVEN_DEPTH: u32 = 14;
/// Fewer leaves are not worth a second thread.
const MIN_PARALLEL_LEAVES: usize = 4096;

/// When triangles in a row share a leaf.
#[derive(Clone, Copy)]
struct Sharing {
    max_triangles: u32,
    /// Of the box around them, as a share of the area of their own boxes.
    max_area: f32,
}

/// Where they are quicker to test than their boxes.
const QUICK_LEAVES: Sharing = Sharing { max_triangles: 4, max_area: 0.8 };
const COMPACT_LEAVES: Sharing = Sharing { max_triangles: 1 << LEAF_COUNT_BITS, max_area: f32::INFINITY };

#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub bounds: Bounds,
    /// What the shader is told, in 31 bits.
    pub word: u32,
}

/// Some leaves, and the box around them.
struct Branch<'a> {
    leaves: &'a mut [Leaf],
    bounds: Bounds,
}

/// The root comes first. There is none without leaves.
pub(crate) fn build(leaves: &mut [Leaf]) -> Vec<NodeRow> {
    let mut nodes = Vec::with_capacity(leaves.len() / 2);
    if !leaves.is_empty() {
        add_nodes(Branch::of(leaves), 0, &mut nodes);
    }
    nodes
}

/// Orders the triangles of a cluster so that those that may share a leaf are neighbours.
pub(super) fn sort_into_leaves(triangles: &mut [Triangle], vertices: &[Vertex]) {
    let mut placed: Vec<_> =
        triangles.iter().map(|&triangle| (centroid(triangle.positions(vertices)), triangle)).collect();
    sort_into_runs(&mut placed, QUICK_LEAVES.max_triangles as usize);
    for (triangle, (_, sorted)) in triangles.iter_mut().zip(placed) {
        *triangle = sorted;
    }
}

/// Over its finest triangles, but for backdrops. A compact tree takes a sixth of the room, and is slower to walk.
pub(super) fn build_for_mesh(geometry: &MeshGeometry, is_compact: bool) -> Vec<NodeRow> {
    if !is_compact {
        return build(&mut leaves_of(geometry, 0..geometry.finest_triangles().len(), QUICK_LEAVES));
    }
    // The triangles of a cluster are in such an order that any few in a row lie together.
    let leaves =
        geometry.finest_clusters().map(|cluster| leaves_of(geometry, cluster.triangles(), COMPACT_LEAVES));
    // Each twig becomes a full node.
    let mut twigs: Vec<Vec<Leaf>> = Vec::new();
    for of_cluster in leaves {
        twigs.extend(of_cluster.chunks(CHILDREN).map(<[Leaf]>::to_vec));
    }
    let as_leaf = |(twig, word): (&mut Vec<Leaf>, u32)| Leaf { bounds: Branch::of(twig).bounds, word };
    let mut nodes = build(&mut twigs.iter_mut().zip(0..).map(as_leaf).collect::<Vec<_>>());
    for parent in 0..nodes.len() {
        for place in 0..CHILDREN {
            if let Some(twig) = nodes[parent].children[place].checked_sub(TREE_LEAF) {
                nodes[parent].children[place] = (nodes.len() - parent) as u32;
                let twig = Branch::of(&mut twigs[twig as usize]);
                nodes.push(node_around(twig.bounds, &twig.split_into_children(false)));
            }
        }
    }
    nodes
}

fn leaves_of(geometry: &MeshGeometry, numbers: Range<usize>, sharing: Sharing) -> Vec<Leaf> {
    const COUNT_MASK: u32 = (1 << LEAF_COUNT_BITS) - 1;
    let mut leaves: Vec<Leaf> = Vec::new();
    for (triangle, number) in geometry.triangles[numbers.clone()].iter().zip(numbers.start as u32..) {
        if triangle.flags.has(TriangleFlags::BACKDROP) {
            continue;
        }
        let bounds = Bounds::around(triangle.positions(&geometry.vertices));
        let can_share = |last: &&mut Leaf| {
            let count = (last.word & COUNT_MASK) + 1;
            let has_room = count < sharing.max_triangles && (last.word >> LEAF_COUNT_BITS) + count == number;
            has_room && area(last.bounds.union(bounds)) / sharing.max_area <= area(last.bounds) + area(bounds)
        };
        match leaves.last_mut().filter(can_share) {
            Some(last) => *last = Leaf { bounds: last.bounds.union(bounds), word: last.word + 1 },
            None => leaves.push(Leaf { bounds, word: number << LEAF_COUNT_BITS }),
        }
    }
    leaves
}

/// Half of its surface. The chance that a ray enters a box goes with that.
fn area(bounds: Bounds) -> f32 {
    let size = (bounds.max - bounds.min).max(Vec3::ZERO);
    size.x * size.y + size.y * size.z + size.z * size.x
}

fn add_nodes(branch: Branch, depth: u32, nodes: &mut Vec<NodeRow>) {
    let is_parallel = branch.leaves.len() >= MIN_PARALLEL_LEAVES;
    let own = nodes.len();
    let bounds = branch.bounds;
    let children = branch.split_into_children(depth < MAX_UNEVEN_DEPTH);
    nodes.push(node_around(bounds, &children));

    let inner = children.into_iter().enumerate().filter(|(_, child)| child.leaves.len() > 1);
    if !is_parallel {
        for (place, child) in inner {
            nodes[own].children[place] = (nodes.len() - own) as u32;
            add_nodes(child, depth + 1, nodes);
        }
        return;
    }
    // Nodes count from their parent, so a subtree can be built anywhere.
    let subtree = |(place, child)| {
        let mut nodes = Vec::new();
        add_nodes(child, depth + 1, &mut nodes);
        (place, nodes)
    };
    let subtrees: Vec<_> = inner.collect::<Vec<_>>().into_par_iter().map(subtree).collect();
    for (place, subtree) in subtrees {
        nodes[own].children[place] = (nodes.len() - own) as u32;
        nodes.extend(subtree);
    }
}

/// Each child is named as if it were its first leaf.
fn node_around(bounds: Bounds, children: &[Branch]) -> NodeRow {
    const STEPS: f32 = u8::MAX as f32;
    /// Of a step. Boxes grow by this much, for the shader's rounding.
    const MARGIN: f32 = 0.01;
    let size = bounds.max - bounds.min;
    let steps_per_metre = STEPS / size.max(Vec3::splat(f32::MIN_POSITIVE * STEPS));
    let mut lows = [[0; CHILDREN]; 3];
    let mut highs = [[0; CHILDREN]; 3];
    let mut words = [0; CHILDREN];
    for (place, child) in children.iter().enumerate() {
        let low = (child.bounds.min - bounds.min) * steps_per_metre - MARGIN;
        let high = (child.bounds.max - bounds.min) * steps_per_metre + MARGIN + 1.0;
        for axis in 0..3 {
            lows[axis][place] = low[axis] as u8;
            highs[axis][place] = high[axis] as u8;
        }
        words[place] = TREE_LEAF | child.leaves[0].word;
    }
    let [low_x, low_y, low_z] = lows.map(u32::from_le_bytes);
    let [high_x, high_y, high_z] = highs.map(u32::from_le_bytes);
    NodeRow { corner: bounds.min, size, low_x, low_y, low_z, high_x, high_y, high_z, children: words }
}

impl<'a> Branch<'a> {
    fn of(leaves: &'a mut [Leaf]) -> Self {
        let bounds = leaves.iter().map(|leaf| leaf.bounds).fold(Bounds::EMPTY, Bounds::union);
        Self { leaves, bounds }
    }

    /// Splits the largest part, again and again.
    fn split_into_children(self, may_be_uneven: bool) -> Vec<Self> {
        if self.leaves.len() <= CHILDREN {
            return self.leaves.chunks_mut(1).map(Self::of).collect();
        }
        let size_of = |part: &Self| if may_be_uneven { area(part.bounds) } else { part.leaves.len() as f32 };
        let mut parts = Vec::with_capacity(CHILDREN);
        parts.push(self);
        while parts.len() < CHILDREN {
            let divisible = (0..parts.len()).filter(|&index| parts[index].leaves.len() > 1);
            let largest = divisible.max_by(|&a, &b| size_of(&parts[a]).total_cmp(&size_of(&parts[b])));
            let Some(largest) = largest else { break };
            let halves = parts.swap_remove(largest).split(may_be_uneven);
            parts.extend(halves);
        }
        parts
    }

    fn split(self, may_be_uneven: bool) -> [Self; 2] {
        let Self { leaves, bounds } = self;
        let slicing = Slicing::of(bounds);
        let Some(split) = may_be_uneven.then(|| slicing.cheapest_split(leaves)).flatten() else {
            let middle = leaves.len() / 2;
            let place = |leaf: &Leaf| leaf.bounds.center()[slicing.axis];
            leaves.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
            let (first, second) = leaves.split_at_mut(middle);
            return [Self::of(first), Self::of(second)];
        };
        let mut first_count = 0;
        for index in 0..leaves.len() {
            let is_first = slicing.bin_of(&leaves[index]) < split.first_bins;
            leaves.swap(index, first_count);
            first_count += usize::from(is_first);
        }
        let (first, second) = leaves.split_at_mut(first_count);
        [Self { leaves: first, bounds: split.bounds[0] }, Self { leaves: second, bounds: split.bounds[1] }]
    }
}

/// Sorts leaves into bins along a box's longest side. The large ones have the first bin to themselves.
struct Slicing {
    axis: usize,
    start: f32,
    bins_per_metre: f32,
    large_area: f32,
}

struct Split {
    first_bins: usize,
    bounds: [Bounds; 2],
}

/// Leaves, counted.
#[derive(Clone, Copy, Default)]
struct Bin {
    bounds: Bounds,
    count: usize,
}

impl Bin {
    fn and(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), count: self.count + other.count }
    }

    /// The surface area heuristic (MacDonald and Booth 1990).
    fn cost(self) -> f32 {
        area(self.bounds) * self.count as f32
    }
}

impl Slicing {
    fn of(bounds: Bounds) -> Self {
        let size = bounds.max - bounds.min;
        let axis = size.max_position();
        let bins_per_metre = (BINS - 1) as f32 / size[axis];
        Self { axis, start: bounds.min[axis], bins_per_metre, large_area: LARGE_LEAF_SHARE * area(bounds) }
    }

    fn bin_of(&self, leaf: &Leaf) -> usize {
        let middle = (leaf.bounds.min[self.axis] + leaf.bounds.max[self.axis]) / 2.0;
        let slice = ((middle - self.start) * self.bins_per_metre) as usize;
        if area(leaf.bounds) > self.large_area { 0 } else { 1 + slice.min(BINS - 2) }
    }

    /// `None` if all leaves are in one bin.
    fn cheapest_split(&self, leaves: &[Leaf]) -> Option<Split> {
        let mut bins = [Bin::default(); BINS];
        for leaf in leaves {
            let bin = &mut bins[self.bin_of(leaf)];
            *bin = bin.and(Bin { bounds: leaf.bounds, count: 1 });
        }
        let mut from_here_on = bins;
        for index in (0..BINS - 1).rev() {
            from_here_on[index] = bins[index].and(from_here_on[index + 1]);
        }
        let mut before = Bin::default();
        let splits = (1..BINS).map(|first_bins| {
            before = before.and(bins[first_bins - 1]);
            (first_bins, [before, from_here_on[first_bins]])
        });
        let cost = |sides: &[Bin; 2]| sides[0].cost() + sides[1].cost();
        splits
            .filter(|(_, sides)| sides[0].count > 0 && sides[1].count > 0)
            .min_by(|(_, a), (_, b)| cost(a).total_cmp(&cost(b)))
            .map(|(first_bins, sides)| Split { first_bins, bounds: sides.map(|side| side.bounds) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The words of the leaves whose boxes, as stored, hold `point`.
    fn leaves_at(nodes: &[NodeRow], index: usize, point: Vec3) -> Vec<u32> {
        let node = nodes[index];
        let side = |words: [u32; 3], place: usize| {
            node.corner
                + Vec3::from(words.map(|word| f32::from(word.to_le_bytes()[place]) / 255.0)) * node.size
        };
        let holds = |&place: &usize| {
            side([node.low_x, node.low_y, node.low_z], place).cmple(point + 1e-3).all()
                && side([node.high_x, node.high_y, node.high_z], place).cmpge(point - 1e-3).all()
        };
        let below = |place: usize| match node.children[place] {
            0 => Vec::new(),
            leaf @ TREE_LEAF.. => vec![leaf - TREE_LEAF],
            offset => leaves_at(nodes, index + offset as usize, point),
        };
        (0..CHILDREN).filter(holds).flat_map(below).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(40) })]

        #[test]
        fn every_leaf_is_found_once_from_each_corner(
            boxes in prop::collection::vec((prop::array::uniform3(-9..9), prop::array::uniform3(0..4)), 1..200),
        ) {
            let leaf = |(&(place, size), word): (&([i32; 3], [i32; 3]), u32)| {
                let min = glam::IVec3::from(place).as_vec3().powf(3.0);
                Leaf { bounds: Bounds { min, max: min + glam::IVec3::from(size).as_vec3().powf(5.0) }, word }
            };
            let mut leaves: Vec<_> = boxes.iter().zip(0..).map(leaf).collect();
            let nodes = build(&mut leaves);
            for Leaf { bounds, word } in leaves {
                for corner in bounds.corners() {
                    prop_assert_eq!(leaves_at(&nodes, 0, corner).iter().filter(|&&found| found == word).count(), 1);
                }
            }
        }
    }
}
