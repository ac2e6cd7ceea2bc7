//! Primitives to build scenes from.

use snowcity::glam::{Affine3, IVec3, Vec2, Vec3, vec2, vec3};
use snowcity::scene::Primitive;

/// A flat, convex polygon of three or four corners, counter-clockwise from the bottom left of its texture.
pub fn face(corners: &[Vec3]) -> Primitive {
    let normal = (corners[1] - corners[0]).normalize().cross((corners[2] - corners[0]).normalize());
    Primitive {
        positions: corners.to_vec(),
        normals: vec![normal.normalize(); corners.len()],
        uv0: [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO][..corners.len()].to_vec(),
        indices: (2..corners.len() as u32).flat_map(|last| [0, last - 1, last]).collect(),
        ..Default::default()
    }
}

/// It faces along `right` x `up`, which reach from its centre to its edges.
pub fn rectangle(center: Vec3, right: Vec3, up: Vec3) -> Primitive {
    face(&[center - right - up, center + right - up, center + right + up, center - right + up])
}

/// Two level triangles.
pub fn ground(half_side: f32) -> Primitive {
    rectangle(Vec3::ZERO, Vec3::X * half_side, Vec3::NEG_Z * half_side)
}

/// An upright sheet that faces +Z and stands on the origin.
pub fn wall(width: f32, height: f32) -> Primitive {
    rectangle(Vec3::Y * height / 2.0, Vec3::X * width / 2.0, Vec3::Y * height / 2.0)
}

pub fn join(parts: impl IntoIterator<Item = Primitive>) -> Primitive {
    let mut all = Primitive::default();
    for part in parts {
        let first = all.positions.len() as u32;
        all.indices.extend(part.indices.iter().map(|index| first + index));
        all.positions.extend(part.positions);
        all.normals.extend(part.normals);
        all.uv0.extend(part.uv0);
    }
    all
}

/// Right, up and outward, for each side of a cube.
fn cube_sides() -> impl Iterator<Item = [IVec3; 3]> {
    let (x, y, z) = (IVec3::X, IVec3::Y, IVec3::Z);
    [(x, y), (-x, y), (z, y), (-z, y), (x, z), (x, -z)].into_iter().map(|(a, b)| [a, b, a.cross(b)])
}

pub fn cuboid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Primitive {
    let (min, max) = (min.into(), max.into());
    let corner = |signs: IVec3| Vec3::select(signs.cmplt(IVec3::ZERO), min, max);
    join(cube_sides().map(|[right, up, out]| {
        face(&[out - right - up, out + right - up, out + right + up, out - right + up].map(corner))
    }))
}

/// A closed house, 4 m square with eaves at 3 m, whose ridge runs along Z and is `rise` higher.
pub fn hut(rise: f32) -> Primitive {
    let half = |side: f32| {
        let at = |x: f32, y: f32, z: f32| vec3(x * side, y, z * side);
        let ridge = 3.0 + rise;
        join([
            face(&[at(-2., 0., 2.), at(2., 0., 2.), at(2., 3., 2.), at(-2., 3., 2.)]),
            face(&[at(2., 0., 2.), at(2., 0., -2.), at(2., 3., -2.), at(2., 3., 2.)]),
            face(&[at(-2., 3., 2.), at(2., 3., 2.), at(0., ridge, 2.)]),
            face(&[at(2., 3., 2.), at(2., 3., -2.), at(0., ridge, -2.), at(0., ridge, 2.)]),
            face(&[at(-2., 0., 2.), at(2., 0., -2.), at(2., 0., 2.)]),
        ])
    };
    join([half(1.0), half(-1.0)])
}

/// A closed, smooth surface of 48 x `cells`² triangles, at `radius` of each direction from the origin.
pub fn blob(cells: i32, radius: impl Fn(Vec3) -> f32) -> Primitive {
    let row = 2 * cells as u32 + 1;
    join(cube_sides().map(|[right, up, out]| {
        let lattice = || (-cells..=cells).flat_map(|y| (-cells..=cells).map(move |x| (x, y)));
        // Whole numbers give the sides exactly the same positions along their seams.
        let normals: Vec<Vec3> =
            lattice().map(|(x, y)| (out * cells + right * x + up * y).as_vec3().normalize()).collect();
        let quads = (0..row - 1).flat_map(|y| (0..row - 1).map(move |x| y * row + x));
        Primitive {
            positions: normals.iter().map(|&direction| direction * radius(direction)).collect(),
            uv0: lattice().map(|(x, y)| vec2(x as f32, -y as f32) / (2 * cells) as f32 + 0.5).collect(),
            indices: quads.flat_map(|at| [at, at + 1, at + row + 1, at, at + row + 1, at + row]).collect(),
            normals,
            ..Default::default()
        }
    }))
}

/// A rock between 0.9 and 1.1 m in radius.
pub fn boulder(cells: i32) -> Primitive {
    blob(cells, |at| 1.0 + 0.1 * (5.0 * at.x).sin() * (7.0 * at.y + 3.0 * at.z).cos())
}

/// A tower 3 m to the floor, whose four walls are nothing but separate panels with thin gaps.
pub fn panel_tower(columns: u32, floors: u32) -> Primitive {
    let half = columns as f32;
    let panel = |turn: u32, column: u32, floor: u32| {
        let corner = vec3(2.0 * column as f32 - half, 3.0 * floor as f32, half);
        let panel = cuboid(corner + vec3(0.02, 0.02, -0.1), corner + vec3(1.98, 2.98, 0.0));
        transformed(panel, Affine3::from_rotation_y(turn as f32 * std::f32::consts::FRAC_PI_2))
    };
    let top = 3.0 * floors as f32;
    let panels = (0..4 * columns * floors).map(|it| panel(it % 4, it / 4 % columns, it / 4 / columns));
    join(panels.chain([cuboid([-half, top, -half], [half, top + 0.3, half])]))
}

/// The transform must not mirror.
pub fn transformed(mut primitive: Primitive, transform: Affine3) -> Primitive {
    let for_normals = transform.matrix3.inverse().transpose();
    primitive.positions.iter_mut().for_each(|it| *it = transform.transform_point3(*it));
    primitive.normals.iter_mut().for_each(|it| *it = (for_normals * *it).normalize());
    primitive
}

pub fn inside_out(mut primitive: Primitive) -> Primitive {
    primitive.indices.reverse();
    primitive.normals.iter_mut().for_each(|it| *it = -*it);
    primitive
}
