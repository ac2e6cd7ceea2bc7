//! Packing loses nothing, pieces fit together at every detail, and the cache gives back what it was given.

use super::caps::Orientation;
use super::packed::{Body, Detail, PackedPiece};
use super::pieces::ScenePieces;
use super::store::{Key, Writer};
use super::triangle::{Triangle, TriangleFlags};
use super::vertex::{Vertex, position_key};
use super::{Cache, MaterialSampler, MeshGeometry, PreparedMeshes, Source};
use crate::scene::{Bounds, Material, Mesh, Primitive};
use crate::{Instance, Scene};
use glam::{Affine3, Vec3, vec3};
use proptest::prelude::*;
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(60) })]

    #[test]
    fn packing_keeps_every_bit(
        words in prop::collection::vec(prop::array::uniform11(1..0x7000_0000_u32), 1..300),
        corners in prop::collection::vec((prop::array::uniform3(any::<prop::sample::Index>()), any::<u32>()), 1..700),
        attribute_words in 3..=11_usize,
        flag_bits in 0..32_u32,
    ) {
        let vertex = |words: &[u32; 11]| {
            let mut vertex = Vertex { color: [u16::MAX; 4], ..Vertex::default() };
            bytemuck::cast_mut::<_, [u32; 12]>(&mut vertex)[..attribute_words].copy_from_slice(&words[..attribute_words]);
            if attribute_words < 9 { Vertex { uv1: vertex.uv0, ..vertex } } else { vertex }
        };
        let vertices: Vec<Vertex> = words.iter().map(vertex).collect();
        let triangles: Vec<Triangle> = corners.iter().map(|(corners, flags)| Triangle {
            corners: corners.map(|corner| corner.index(vertices.len()) as u32),
            flags: TriangleFlags(flags >> flag_bits),
        }).collect();
        assert_unpacks(&vertices, &triangles);
    }
}

fn assert_unpacks(vertices: &[Vertex], triangles: &[Triangle]) {
    let unpacked = Body::pack(vertices, triangles, &[]).unpack_mesh();
    assert_eq!(unpacked.triangles.len(), triangles.len());
    let bits = |corners: [&Vertex; 3]| corners.map(|&vertex| bytemuck::cast::<_, [u32; 12]>(vertex));
    for (before, after) in triangles.iter().zip(&unpacked.triangles) {
        assert_eq!(before.flags, after.flags);
        assert_eq!(bits(before.vertices(vertices)), bits(after.vertices(&unpacked.vertices)));
    }
}

#[test]
fn a_triangle_takes_six_bytes_for_as_long_as_they_hold_it() {
    for (vertex_count, flags_count, bytes) in
        [(1 << 15, 8, 6), (1 << 15, 9, 12), (1 << 16, 1, 6), ((1 << 16) + 1, 1, 12)]
    {
        let vertex = |index: u32| Vertex {
            position: Vec3::X * index as f32,
            color: [u16::MAX; 4],
            ..Vertex::default()
        };
        let vertices: Vec<_> = (0..vertex_count).map(vertex).collect();
        let triangle = |index: u32| Triangle {
            corners: [0, 1, 2].map(|step| (index + step) % vertex_count),
            flags: TriangleFlags(index % flags_count),
        };
        let triangles: Vec<_> = (0..2 * vertex_count).map(triangle).collect();
        assert_unpacks(&vertices, &triangles);
        let layout = Body::pack(&vertices, &triangles, &[]).layout;
        assert_eq!(12 * (layout.first_vertex() - layout.first_triangle()), bytes * 2 * vertex_count);
    }
}

/// One mesh of `side` by `side` squares, placed once.
fn hills(side: u32) -> Scene {
    let point = |index: u32| {
        let [x, z] = [index % (side + 1), index / (side + 1)].map(|steps| steps as f32);
        vec3(x, 3.0 * (x / 11.0).sin() * (z / 17.0).cos(), z)
    };
    let square = |index: u32| {
        let corner = index + index / side;
        [0, side + 1, 1, 1, side + 1, side + 2].map(|step| corner + step)
    };
    let primitive = Primitive {
        positions: (0..(side + 1) * (side + 1)).map(point).collect(),
        indices: (0..side * side).flat_map(square).collect(),
        ..Primitive::default()
    };
    Scene {
        meshes: vec![Mesh { name: "hills".into(), primitives: vec![primitive] }],
        materials: vec![Material::default()],
        instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
        ..Scene::default()
    }
}

fn finest_corners(piece: &PackedPiece, detail: usize) -> Vec<[Vec3; 3]> {
    let (body, _) = piece.coarsened(&piece.summary.details[detail], false).unwrap();
    assert!(
        body.blocks.len() as u32 <= piece.summary.details[detail].blocks,
        "it takes more than was planned"
    );
    let mesh = body.unpack_mesh();
    (0..body.layout.finest_triangle_count).map(|number| mesh.positions(number)).collect()
}

#[test]
fn the_pieces_of_a_mesh_are_compact_and_leave_no_crack_whichever_detail_each_has() {
    const SIDE: u32 = 360;
    let scene = hills(SIDE);
    let pieces = PreparedMeshes::of(&Source::of(&scene, &[]), None).pieces;
    assert!(pieces.len() >= 9);
    let bytes_of = |full: Detail| 48 * full.blocks + 64 * full.nodes;
    let bytes: u32 = pieces.iter().map(|piece| bytes_of(piece.summary.details[0])).sum();
    assert!(bytes <= 24 * 2 * SIDE * SIDE, "{bytes} bytes");
    for details in [[0, 0, 0], [0, 2, 7], [7, 1, 3]] {
        let of_piece = |(piece, detail): (&std::sync::Arc<PackedPiece>, usize)| finest_corners(piece, detail);
        let triangles: Vec<_> = pieces.iter().zip(details.into_iter().cycle()).flat_map(of_piece).collect();
        assert_eq!(triangles.len() as u32 == 2 * SIDE * SIDE, details == [0; 3]);

        // Each inner edge is run along once in each direction, so only the outline is left over.
        let mut balances: HashMap<_, (i32, f32)> = HashMap::new();
        for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            let [start, end] = [from, to].map(position_key);
            let (balance, length) = balances.entry([start.min(end), start.max(end)]).or_default();
            *balance += if start < end { 1 } else { -1 };
            *length = (to - from).with_y(0.0).length();
        }
        let open_length: f32 =
            balances.values().map(|&(balance, length)| balance.abs() as f32 * length).sum();
        assert_eq!(open_length, 4.0 * SIDE as f32, "at details {details:?}");
    }
}

struct Trial {
    folder: TempDir,
    scene: Scene,
}

impl Trial {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), scene: hills(12) }
    }

    fn cache(&self, max_bytes: u64) -> Cache {
        Cache { folder: self.folder.path().into(), max_bytes }
    }

    fn key(&self) -> Key {
        Key::of(&Source::of(&self.scene, &[]))
    }

    fn build(&self, writer: &Writer) -> PreparedMeshes {
        PreparedMeshes::build(
            &Source::of(&self.scene, &[]),
            &MaterialSampler::new(&self.scene),
            writer,
            &|_| (),
        )
    }

    fn fill(&self, max_bytes: u64) -> PreparedMeshes {
        self.cache(max_bytes).fill(self.key(), |writer| self.build(writer)).unwrap()
    }

    fn open(&self) -> Option<PreparedMeshes> {
        self.cache(u64::MAX).open(self.key())
    }

    fn entry(&self) -> PathBuf {
        self.folder.path().join(format!("{}.geometry", self.key()))
    }
}

fn contents(prepared: &PreparedMeshes) -> Vec<u8> {
    let piece = &prepared.pieces[0];
    let (body, cap) = piece.read_body_and_cap().unwrap();
    let tree = piece.read_tree().unwrap();
    let parts = [
        bytemuck::bytes_of(&piece.summary),
        bytemuck::cast_slice(&body.blocks),
        bytemuck::cast_slice(&cap.blocks),
        bytemuck::cast_slice(&tree),
    ];
    parts.concat()
}

#[test]
fn the_cache_gives_what_was_built_or_nothing() {
    let trial = Trial::new();
    assert!(trial.open().is_none());
    trial.fill(u64::MAX);
    let built = contents(&trial.build(&Writer::default()));
    assert_eq!(contents(&trial.open().unwrap()), built);

    let whole = fs::read(trial.entry()).unwrap();
    let near_the_end = whole.len() - 500..whole.len();
    for at in (0..whole.len()).step_by(61).chain(near_the_end) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x10;
        for bytes in [&damaged, &whole[..at]] {
            fs::write(trial.entry(), bytes).unwrap();
            // Where an empty list lies does not matter.
            let is_harmless = |prepared| bytes.len() == whole.len() && contents(&prepared) == built;
            assert!(trial.open().is_none_or(is_harmless), "damage at byte {at} of {}", whole.len());
        }
    }
}

#[test]
fn the_key_follows_all_that_geometry_depends_on() {
    let edits: [fn(&mut Scene); _] = [
        |scene| scene.meshes[0].primitives[0].positions[7].y += 1e-3,
        |scene| scene.meshes[0].primitives[0].indices.swap(0, 1),
        |scene| scene.instances[0].scene_from_mesh.translation.x = 1.0,
        |scene| scene.materials[0].snow.amount = 0.0,
        |scene| scene.images.push(crate::Image::new(1, 1).into()),
        |scene| std::sync::Arc::make_mut(&mut scene.images[0])[(0, 0)][3] = 9,
    ];
    let mut trial = Trial::new();
    for edit in edits {
        let before = trial.key().to_string();
        trial.scene.settings.snow.depth += 0.1;
        assert_eq!(trial.key().to_string(), before);
        edit(&mut trial.scene);
        assert_ne!(trial.key().to_string(), before);
    }
}

#[test]
fn the_entries_that_were_used_longest_ago_make_room() {
    let mut trial = Trial::new();
    let age = |path: &PathBuf, hours: u64| {
        let file = fs::File::options().append(true).create(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    };
    let mut entries = Vec::new();
    let mut in_use = Vec::new();
    for hours in [5, 4] {
        trial.scene.instances[0].scene_from_mesh.translation.x = hours as f32;
        in_use.push(trial.fill(u64::MAX));
        age(&trial.entry(), hours);
        entries.push(trial.entry());
    }
    let [abandoned, of_other_run] =
        ["a.unfinished", "b.unfinished"].map(|name| trial.folder.path().join(name));
    fs::write(&abandoned, "").unwrap();
    let other_run = fs::File::create(&of_other_run).unwrap();
    other_run.lock().unwrap();
    trial.scene.instances[0].scene_from_mesh.translation.x = 5.0;
    trial.open().unwrap();

    trial.scene.instances[0].scene_from_mesh.translation.x = 0.0;
    trial.fill(fs::metadata(&entries[0]).unwrap().len() * 5 / 2);
    let paths = [&entries[0], &entries[1], &trial.entry(), &abandoned, &of_other_run];
    assert_eq!(paths.map(|path| path.exists()), [true, false, true, false, true]);
    assert_eq!(contents(&in_use[1]), contents(&in_use[0]), "an evicted entry stays readable");
}

#[test]
fn what_cannot_be_written_is_kept_in_memory() {
    let trial = Trial::new();
    fs::write(trial.entry(), "").unwrap();
    let refuses_writes = Writer::new(Some(fs::File::open(trial.entry()).unwrap()));
    assert_eq!(contents(&trial.build(&refuses_writes)), contents(&trial.build(&Writer::default())));
}

#[test]
fn a_house_takes_in_its_wing_and_grows_sideways_to_cover_its_land() {
    let add_box = |primitive: &mut Primitive, bounds: Bounds| {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let first = primitive.positions.len() as u32;
        primitive.positions.extend(bounds.corners());
        primitive
            .indices
            .extend(FACES.iter().flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| first + face[corner])));
    };
    let mut mesh = Mesh { primitives: vec![Primitive::default()], ..Mesh::default() };
    // The wing adds 3 by 4 metres to the house's 8 by 6.
    add_box(&mut mesh.primitives[0], Bounds { min: vec3(0.0, 0.0, 0.0), max: vec3(8.0, 20.0, 6.0) });
    add_box(&mut mesh.primitives[0], Bounds { min: vec3(5.0, 0.5, 1.0), max: vec3(11.0, 15.0, 5.0) });
    // The house may grow only within the mesh's box, which this one widens.
    add_box(&mut mesh.primitives[0], Bounds { min: vec3(-30.0, 0.0, -30.0), max: vec3(-29.0, 1.0, 30.0) });
    add_box(&mut mesh.primitives[0], Bounds { min: vec3(3.0, 2.0, 2.0), max: vec3(4.0, 21.0, 3.0) });
    let scene = hills(1);
    let sampler = MaterialSampler::new(&scene);
    let meshes = [mesh];
    let mut pieces = ScenePieces::new(&meshes, &[], &[], &sampler);
    pieces.list[0].is_compact = true;
    let geometry = MeshGeometry::build(&pieces, 0, &Default::default(), Orientation::PLAIN, &sampler);

    let coarsest = geometry.triangles_within(0);
    assert_eq!(coarsest.len(), 24);
    let corners =
        coarsest.into_iter().flat_map(|number| geometry.triangle(number).positions(&geometry.vertices));
    let house = Bounds::around(corners.filter(|corner| corner.x > -20.0));
    let size = house.max - house.min;
    assert_eq!(size.y, 20.0);
    assert!((size.x * size.z - 60.0).abs() < 1e-3, "{size}");
    assert!((house.center().x - (4.0 + 4.0 * 12.0 / 60.0)).abs() < 1e-3, "{house:?}");
}
