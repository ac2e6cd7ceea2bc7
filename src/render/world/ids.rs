//! Generational ids: an index that may be used again, and which of its users is meant.

use crate::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

/// Names one thing in a [`World`](crate::World). Once that is removed the id is refused, also if
/// another thing has taken its place.
///
/// `Id::from(index)` names the first thing at that index of the scene's list, such as one that was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id<K> {
    index: usize,
    /// 0 for the first user of an index. Later ones count up through the whole world.
    generation: u64,
    kind: PhantomData<K>,
}

/// Names an instance.
pub type InstanceId = Id<kind::Instance>;
/// Names a mesh.
pub type MeshId = Id<kind::Mesh>;
/// Names a material.
pub type MaterialId = Id<kind::Material>;
/// Names an image, which textures read.
pub type TextureId = Id<kind::Texture>;

impl<K> From<usize> for Id<K> {
    fn from(index: usize) -> Self {
        Self { index, generation: 0, kind: PhantomData }
    }
}

impl InstanceId {
    /// Its index in [`Scene::instances`](crate::Scene::instances).
    pub fn index(self) -> usize {
        self.index
    }
}

/// What an [`Id`] can name.
pub trait Kind {
    const NUMBER: usize;
    const NAME: &'static str;
}

const KIND_COUNT: usize = 4;

pub mod kind {
    macro_rules! kinds {
        ($($number:literal $kind:ident $name:literal,)*) => {$(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum $kind {}

            impl super::Kind for $kind {
                const NUMBER: usize = $number;
                const NAME: &'static str = $name;
            }
        )*};
    }

    kinds! {
        0 Instance "instance",
        1 Mesh "mesh",
        2 Material "material",
        3 Texture "texture",
    }
}

/// The indices of one kind. Millions of instances that never change cost nothing here.
#[derive(Default)]
struct Pool {
    len: usize,
    free: BTreeSet<usize>,
    /// Of the indices that have been used again.
    generations: BTreeMap<usize, u64>,
}

#[derive(Default)]
pub(super) struct Ids {
    pools: [Pool; KIND_COUNT],
    generation: u64,
}

impl Ids {
    /// Gives out the first `len` indices of a kind.
    pub fn preload<K: Kind>(&mut self, len: usize) {
        self.pools[K::NUMBER].len = len;
    }

    /// No id that exists now is of a later one.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The index that the next id will have.
    pub fn next_index<K: Kind>(&self) -> usize {
        let pool = &self.pools[K::NUMBER];
        pool.free.first().copied().unwrap_or(pool.len)
    }

    pub fn add<K: Kind>(&mut self) -> Id<K> {
        let pool = &mut self.pools[K::NUMBER];
        let Some(index) = pool.free.pop_first() else {
            pool.len += 1;
            return Id::from(pool.len - 1);
        };
        self.generation += 1;
        pool.generations.insert(index, self.generation);
        Id { index, generation: self.generation, kind: PhantomData }
    }

    /// `index` is in use.
    pub fn remove<K: Kind>(&mut self, index: usize) {
        self.pools[K::NUMBER].free.insert(index);
    }

    /// The id of what is at `index`, unless that came after `generation`.
    #[inline]
    pub fn at<K: Kind>(&self, index: usize, generation: u64) -> Option<Id<K>> {
        let pool = &self.pools[K::NUMBER];
        let id =
            Id { index, generation: pool.generations.get(&index).copied().unwrap_or(0), kind: PhantomData };
        (index < pool.len && !pool.free.contains(&index) && id.generation <= generation).then_some(id)
    }

    /// Fails if nothing is at `index`.
    pub fn check<K: Kind>(&self, index: usize) -> Result<()> {
        self.at::<K>(index, u64::MAX).map(drop).ok_or_else(|| missing(K::NAME, index))
    }

    /// Fails if what `id` names has been removed.
    #[inline]
    pub fn index_of<K: Kind>(&self, id: Id<K>) -> Result<usize> {
        match self.at::<K>(id.index, u64::MAX) {
            Some(present) if present.generation == id.generation => Ok(id.index),
            Some(_) => Err(replaced(K::NAME, id.index)),
            None => Err(missing(K::NAME, id.index)),
        }
    }
}

#[cold]
fn missing(kind: &str, index: usize) -> Error {
    Error::Input(format!("there is no {kind} {index}"))
}

#[cold]
fn replaced(kind: &str, index: usize) -> Error {
    Error::Input(format!("the {kind} {index} was removed, and another has its place"))
}
