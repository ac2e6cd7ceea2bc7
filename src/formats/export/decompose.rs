//! Splits matrices into the rotations and scales that glTF can hold.

use glam::{DMat3, DQuat, DVec3, Mat2, Mat3, Quat, Vec2, Vec3};

/// Columns count as perpendicular below this cosine, which is a few roundings of an `f32`.
const PERPENDICULAR: f64 = 1e-6;
/// Far more Jacobi rotations than a 3x3 matrix needs.
const MAX_ROTATIONS: usize = 36;

type Columns = [DVec3; 3];

/// The map is `rotation * scale * inner`.
pub struct Parts {
    pub rotation: Quat,
    /// Negative where the map mirrors, zero where it flattens.
    pub scale: Vec3,
    /// A first rotation, which only a shear needs.
    pub inner: Option<Quat>,
}

/// A singular value decomposition, for any linear map.
pub fn decompose(matrix: Mat3) -> Parts {
    let matrix = matrix.as_dmat3();
    let mut columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let turned = make_perpendicular(&mut columns);
    let axes = axes_along(columns);
    Parts {
        rotation: to_quat(axes),
        scale: Vec3::from([0, 1, 2].map(|axis| columns[axis].dot(axes[axis]) as f32)),
        inner: (turned != DVec3::AXES).then(|| to_quat(turned).conjugate()),
    }
}

/// The scale and then the angle that make a texture's `matrix`. Either scale may be zero.
pub fn scale_and_angle(matrix: Mat2) -> (Vec2, f32) {
    let from_y_axis = (-matrix.y_axis.perp()).normalize_or(Vec2::X);
    let x_direction = matrix.x_axis.normalize_or(from_y_axis);
    let scale = Vec2::new(matrix.x_axis.length(), matrix.y_axis.dot(x_direction.perp()));
    (scale, x_direction.to_angle())
}

/// One-sided Jacobi: turns pairs of columns until all are perpendicular. Returns the axes, turned the same way.
fn make_perpendicular(columns: &mut Columns) -> Columns {
    let mut turned = DVec3::AXES;
    for step in 0..MAX_ROTATIONS {
        let mut pairs = (step..step + 3).map(|first| (first % 3, (first + 1) % 3));
        let Some((i, j)) = pairs.find(|&(i, j)| is_skew(columns[i], columns[j])) else { break };
        let (sin, cos) = jacobi_angle(columns[i], columns[j]).sin_cos();
        for axes in [&mut *columns, &mut turned] {
            let old = *axes;
            axes[i] = cos * old[i] + sin * old[j];
            axes[j] = cos * old[j] - sin * old[i];
        }
    }
    turned
}

fn is_skew(a: DVec3, b: DVec3) -> bool {
    a.dot(b).powi(2) > PERPENDICULAR.powi(2) * a.length_squared() * b.length_squared()
}

/// The angle by which two columns must be mixed to become perpendicular.
fn jacobi_angle(a: DVec3, b: DVec3) -> f64 {
    let difference = a.length_squared() - b.length_squared();
    0.5 * (2.0 * a.dot(b) / difference).atan()
}

/// Right-handed unit axes along perpendicular columns. The longest two fix them, as the others may be zero.
fn axes_along(columns: Columns) -> Columns {
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns[b].length_squared().total_cmp(&columns[a].length_squared()));
    let [first, second, third] = order;
    let longest = columns[first].normalize_or(DVec3::AXES[first]);
    let across = columns[second].reject_from_normalized(longest).try_normalize();
    let across = across.filter(|axis| axis.dot(longest).abs() < PERPENDICULAR);

    let mut axes = [longest; 3];
    axes[second] = across.unwrap_or_else(|| longest.any_orthonormal_vector());
    axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
    axes
}

fn to_quat([x, y, z]: Columns) -> Quat {
    DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize().as_quat()
}
