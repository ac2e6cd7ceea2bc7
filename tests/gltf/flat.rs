//! Large models lose the normals that only repeat their faces', and nothing else.

use crate::builder::*;
use crate::support::*;
use serde_json::json;
use snowcity::Scene;
use snowcity::glam::{Vec2, Vec3, Vec4, vec3};
use snowcity::scene::Primitive;

/// The triangles that make a model large.
const LARGE: usize = 100_000;

/// Triangles with three vertices and normals each.
#[derive(Clone)]
struct Soup {
    corners: Vec<Vec3>,
    normals: Vec<Vec3>,
}

impl Soup {
    fn new(corners: Vec<Vec3>) -> Self {
        let normal =
            |&[a, b, c]: &[Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize().as_vec3();
        Self { normals: corners.as_chunks().0.iter().flat_map(|face| [normal(face); 3]).collect(), corners }
    }

    /// Bumpy ground of `side * side` squares, which face up.
    fn ground(side: usize) -> Self {
        let point = |x: usize, z: usize| vec3(x as f32, ((x * x + 3 * z) % 7) as f32 / 8.0, z as f32);
        let square =
            |x, z| [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dz)| point(x + dx, z + dz));
        Self::new((0..side * side).flat_map(|index| square(index % side, index / side)).collect())
    }

    fn file(&self) -> File {
        let mut file = File::new();
        let positions = file.floats::<3>(bytemuck::cast_slice(&self.corners));
        let normals = file.floats::<3>(bytemuck::cast_slice(&self.normals));
        file.draw(json!({ "attributes": { "POSITION": positions, "NORMAL": normals } }));
        file
    }

    fn load_large(&self) -> Primitive {
        first(&padded_to(self.file(), self.corners.len() / 3, LARGE).load()).clone()
    }
}

/// `file`, which has `triangles`, with a second mesh that brings them to `total`.
fn padded_to(mut file: File, triangles: usize, total: usize) -> File {
    let count = 3 * total.saturating_sub(triangles);
    let zeros = file.add("accessors", json!({ "componentType": U8, "type": "SCALAR", "count": count }));
    file.draw(json!({ "attributes": { "POSITION": 0 }, "indices": zeros }));
    file
}

fn at_corners<T: Copy>(primitive: &Primitive, attribute: &[T]) -> Vec<T> {
    primitive.indices.iter().map(|&index| attribute[index as usize]).collect()
}

#[test]
fn faces_share_vertices_once_the_model_is_large() {
    let soup = Soup::ground(10);
    let large = soup.load_large();
    assert_eq!((large.positions.len(), large.normals.len()), (11 * 11, 0));
    assert_eq!(at_corners(&large, &large.positions), soup.corners);

    let small = padded_to(soup.file(), 200, LARGE - 1).load();
    assert_eq!((&first(&small).positions, first(&small).normals.len()), (&soup.corners, 600));
}

#[test]
fn a_long_primitive_keeps_every_attribute_of_every_corner() {
    const SIDE: usize = 230;
    let soup = Soup::ground(SIDE);
    // Each half of the ground has its own colour, so the vertices between them cannot be shared.
    let shade = |corner: usize| if corner < soup.corners.len() / 2 { 0.25 } else { 0.75 };
    let colors: Vec<Vec4> = (0..soup.corners.len()).map(|corner| Vec4::splat(shade(corner))).collect();
    let uvs: Vec<Vec2> = soup.corners.iter().map(|corner| Vec2::new(corner.z, corner.x)).collect();
    let mut file = soup.file();
    let accessors =
        [file.floats::<4>(bytemuck::cast_slice(&colors)), file.floats::<2>(bytemuck::cast_slice(&uvs))];
    file.set_attribute("COLOR_0", accessors[0]);
    file.set_attribute("TEXCOORD_0", accessors[1]);

    let scene = file.load();
    let lean = first(&scene);
    assert!(lean.normals.is_empty());
    assert!(at_corners(lean, &lean.positions) == soup.corners);
    assert!(at_corners(lean, &lean.colors) == colors && at_corners(lean, &lean.uv0) == uvs);
    let distinct = (SIDE + 1) * (SIDE + 2);
    assert!((distinct..distinct * 21 / 20).contains(&lean.positions.len()), "{}", lean.positions.len());
}

#[test]
fn normals_that_would_show_are_kept() {
    let turned = |normal: Vec3, angle: f32| (normal + normal.any_orthonormal_vector() * angle).normalize();
    // The second ground is long enough to be read in pieces.
    for soup in [Soup::ground(3), Soup::ground(100)] {
        let last = soup.corners.len() - 3;
        let normal = soup.normals[last];
        let cases = [
            ([turned(normal, 0.003); 3], false),
            ([turned(normal, 0.005); 3], true),
            ([normal, normal, turned(normal, 0.001)], true),
            ([-normal; 3], true),
            ([Vec3::NAN; 3], true),
        ];
        for (normals, are_kept) in cases {
            let mut soup = soup.clone();
            soup.normals[last..].copy_from_slice(&normals);
            let primitive = soup.load_large();
            assert_eq!(primitive.normals.len(), if are_kept { soup.corners.len() } else { 0 }, "{normals:?}");
            assert!(at_corners(&primitive, &primitive.positions) == soup.corners);
        }
    }
}

#[test]
fn tangents_keep_their_normals() {
    let mut file = Soup::ground(1).file();
    let tangents = file.floats(&[[1.0, 0.0, 0.0, -1.0]; 6]);
    file.set_attribute("TANGENT", tangents);
    let scene = padded_to(file, 2, LARGE).load();
    assert_eq!((first(&scene).normals.len(), first(&scene).tangents.len()), (6, 6));
}

#[test]
fn rounding_excuses_slivers_but_not_faces_that_can_be_seen() {
    // Both lie level in the file, though their normals say that they were tilted before they were rounded.
    let level = |height: f32, width: f32| Soup {
        corners: vec![vec3(0.0, height, 0.0), vec3(0.0, height, 10.0), vec3(width, height, 0.0)],
        normals: vec![vec3(0.02, 1.0, 0.0).normalize(); 3],
    };
    assert!(level(500.0, 0.001).load_large().normals.is_empty());
    assert!(!level(1e6, 1.0).load_large().normals.is_empty());

    let without_area = Soup::new(vec![Vec3::ZERO, Vec3::X, Vec3::X]);
    let mut soup = Soup::ground(1);
    soup.corners.extend(without_area.corners);
    soup.normals.extend(without_area.normals);
    assert!(soup.load_large().normals.is_empty());
}

#[test]
fn an_export_has_the_normals_again() {
    let soup = Soup::ground(4);
    let mut scene: Scene = padded_to(soup.file(), 32, LARGE).load();
    scene.meshes.truncate(1);
    scene.instances.truncate(1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lean.glb");
    scene.export(&path).unwrap();

    let exported = gltf::Gltf::open(path).unwrap();
    let primitive = exported.meshes().next().unwrap().primitives().next().unwrap();
    let normals: Vec<_> = primitive.reader(|_| exported.blob.as_deref()).read_normals().unwrap().collect();
    assert_eq!(normals.len(), soup.normals.len());
    assert!(normals.into_iter().zip(soup.normals).all(|(found, own)| own.abs_diff_eq(found.into(), 1e-6)));
}
