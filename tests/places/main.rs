//! Real places: OpenStreetMap, GeoJSON, CityJSON, 3D Tiles, OBJ and terrain.

mod cityjson;
mod cityjson_files;
mod cityjson_looks;
mod cityjson_systems;
mod date;
mod ground;
mod mutation;
mod obj;
mod osm_files;
mod pbf_writer;
mod random_maps;
mod support;
mod terrain_files;
#[allow(dead_code, reason = "the library's own tests use the rest")]
mod tiff_writer;
mod tiles_damage;
mod tiles_earth;
mod tiles_files;
mod tiles_payloads;
mod tiles_trees;
mod town;
mod writers;
