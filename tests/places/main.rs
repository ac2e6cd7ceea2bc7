//! Real places: OpenStreetMap, GeoJSON, CityJSON, 3D Tiles, OBJ and terrain.

mod mutation;
mod support;
mod tiles_damage;
mod tiles_earth;
mod tiles_files;
mod tiles_payloads;
mod tiles_trees;
