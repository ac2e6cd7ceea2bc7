//! Finds what a ray hits by trying every triangle, in `f64`. It shares no code with the renderer.

use snowcity::glam::{DMat3, DVec2, DVec3, DVec4};
use snowcity::scene::{Material, Primitive, Projection};
use snowcity::{Camera, Instance, Scene, Snow, SnowModel};

pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    /// Through a place in the picture, in pixels from its top left.
    pub fn through(camera: &Camera, size: [u32; 2], pixel: DVec2) -> Self {
        let size = DVec2::from(size.map(f64::from));
        let aside = ((2.0 * pixel - size) / size.y * DVec2::new(1.0, -1.0)).extend(0.0);
        let (origin, direction) = match camera.projection {
            Projection::Perspective { fov } => (DVec3::ZERO, aside * (fov / 2.0).to_radians().tan()),
            Projection::Orthographic { half_height } => (aside * half_height, DVec3::ZERO),
        };
        Self {
            origin: camera.eye + camera.rotation * origin,
            direction: camera.rotation * (direction - DVec3::Z).normalize(),
        }
    }
}

/// A triangle in absolute coordinates.
pub struct Triangle<'a> {
    pub primitive: &'a Primitive,
    pub material: &'a Material,
    pub world_from_mesh: DMat3,
    pub indices: [usize; 3],
    pub corners: [DVec3; 3],
    pub normals: [DVec3; 3],
}

pub struct Hit<'a> {
    pub triangle: &'a Triangle<'a>,
    pub weights: DVec3,
    pub distance: f64,
    pub is_front: bool,
}

impl Hit<'_> {
    pub fn blend(&self, corners: [DVec3; 3]) -> DVec3 {
        DMat3::from_cols(corners[0], corners[1], corners[2]) * self.weights
    }

    /// `None` if the primitive lacks the attribute.
    pub fn attribute<T: Copy>(&self, values: &[T], widen: impl Fn(T) -> DVec4) -> Option<DVec4> {
        let corners = self.triangle.indices.iter().zip(self.weights.to_array());
        corners.map(|(&index, weight)| Some(widen(*values.get(index)?) * weight)).sum()
    }
}

/// Every triangle of the scene, where the snow model has moved it.
pub fn triangles<'a>(scene: &'a Scene, snow: &Snow) -> Vec<Triangle<'a>> {
    let of_instance = |instance| {
        let mut triangles = place(scene, instance);
        if snow.model == SnowModel::Slope {
            thicken(&mut triangles, snow);
        }
        triangles
    };
    scene.instances.iter().flat_map(of_instance).collect()
}

fn place<'a>(scene: &'a Scene, instance: &Instance) -> Vec<Triangle<'a>> {
    let world_from_mesh = instance.scene_from_mesh.matrix3.as_dmat3();
    let offset = scene.origin + instance.scene_from_mesh.translation.as_dvec3();
    let mut triangles = Vec::new();
    for primitive in &scene.meshes[instance.mesh as usize].primitives {
        for indices in primitive.indices.chunks(3) {
            let mut indices = [0, 1, 2].map(|corner| indices[corner] as usize);
            if world_from_mesh.determinant() < 0.0 {
                indices.reverse();
            }
            let corners = indices.map(|it| world_from_mesh * primitive.positions[it].as_dvec3() + offset);
            let flat = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let to_world = |normal: DVec3| world_from_mesh.inverse().transpose() * normal;
            let normals = indices
                .map(|it| primitive.normals.get(it).map_or(flat, |it| to_world(it.as_dvec3())).normalize());
            let material = &scene.materials[primitive.material as usize];
            triangles.push(Triangle { primitive, material, world_from_mesh, indices, corners, normals });
        }
    }
    triangles
}

/// The `slope` model's vertex rule.
fn thicken(triangles: &mut [Triangle], snow: &Snow) {
    let (direction, level) = (snow.direction.as_dvec3().normalize(), f64::from(snow.level));
    let snowy: Vec<(DVec3, DVec3)> = triangles
        .iter()
        .flat_map(|triangle| triangle.corners.into_iter().zip(triangle.normals))
        .filter(|(_, normal)| normal.dot(direction) >= 1.0 - 4.0 / 3.0 * level)
        .collect();
    for triangle in triangles {
        let thickness = f64::from(snow.thickness * triangle.material.snow.amount);
        for corner in &mut triangle.corners {
            let mut distinct: Vec<DVec3> = Vec::new();
            for (_, normal) in snowy.iter().filter(|(position, _)| position == corner) {
                if !distinct.iter().any(|it| it.abs_diff_eq(*normal, 1e-6)) {
                    distinct.push(*normal);
                }
            }
            if !distinct.is_empty() {
                let mean = distinct.iter().sum::<DVec3>().normalize_or(direction);
                *corner += (direction + mean) * thickness * level;
            }
        }
    }
}

/// Every visible side that the ray meets, the nearest first (Möller and Trumbore 1997).
pub fn cast<'a>(triangles: &'a [Triangle<'a>], ray: &Ray) -> Vec<Hit<'a>> {
    let meet = |triangle: &'a Triangle<'a>| {
        let [a, b, c] = triangle.corners;
        let (across, offset) = (ray.direction.cross(c - a), ray.origin - a);
        let (determinant, along) = ((b - a).dot(across), offset.cross(b - a));
        let (u, v) = (offset.dot(across) / determinant, ray.direction.dot(along) / determinant);
        let (distance, is_front) = ((c - a).dot(along) / determinant, determinant > 0.0);
        let is_hit = u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0;
        (is_hit && (is_front || triangle.material.double_sided)).then(|| Hit {
            triangle,
            weights: DVec3::new(1.0 - u - v, u, v),
            distance,
            is_front,
        })
    };
    let mut hits: Vec<_> = triangles.iter().filter_map(meet).collect();
    hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    hits
}
