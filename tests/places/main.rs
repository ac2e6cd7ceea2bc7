//! Real places: OpenStreetMap, GeoJSON, CityJSON, 3D Tiles, OBJ and terrain.

mod mutation;
mod support;
