mod chunk;
pub(crate) use chunk::Chunk;
