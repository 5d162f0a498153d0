//! Ways in for this crate's own benchmarks and fuzz targets. Not part of the library's API.

pub mod invariants;
pub mod stages;
pub mod twins;
