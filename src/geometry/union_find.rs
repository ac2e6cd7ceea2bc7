//! Disjoint sets, for finding the connected parts of a mesh.

/// Sets of items that have been joined, directly or through others.
pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Items `0..count`, each in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The item that stands for the set of `item`.
    #[inline]
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.parent(item) != item {
            // Path halving keeps later searches short.
            let grandparent = self.parent(self.parent(item));
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let root_of_a = self.find(a);
        let root_of_b = self.find(b);
        self.parents[root_of_a as usize] = root_of_b;
    }

    #[inline]
    pub fn join_all(&mut self, items: &[u32]) {
        for pair in items.windows(2) {
            self.join(pair[0], pair[1]);
        }
    }

    /// For each item, the lowest in its set.
    pub fn lowest_members(mut self) -> Vec<u32> {
        let count = self.parents.len();
        let mut lowest_of_root = vec![None; count];
        (0..count as u32).map(|item| *lowest_of_root[self.find(item) as usize].get_or_insert(item)).collect()
    }

    fn parent(&self, item: u32) -> u32 {
        self.parents[item as usize]
    }
}
