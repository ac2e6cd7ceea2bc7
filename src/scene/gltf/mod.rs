//! Reads `.gltf` and `.glb` files.
