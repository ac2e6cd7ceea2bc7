//! Real places: OpenStreetMap, GeoJSON, CityJSON, 3D Tiles, OBJ and terrain.

mod mutation;
mod osm_files;
mod pbf_writer;
mod support;
mod terrain_files;
mod tiff_writer;
mod writers;
mod ground;
mod town;
