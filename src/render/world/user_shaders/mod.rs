//! Users' material shaders, compiled at run time.

#[cfg(feature = "compiler")]
mod check;
#[cfg(feature = "compiler")]
mod compile;
mod store;

pub(crate) use store::UserShaders;
