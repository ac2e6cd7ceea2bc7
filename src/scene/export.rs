//! Writes a scene as a `.glb`.
