//! Splits any linear map into the rotations and scale that glTF nodes can hold.

use glam::{DMat3, DQuat, DVec3, Mat3, Quat, Vec3};

/// Columns count as perpendicular below this cosine, which is a few roundings of an `f32`.
const PERPENDICULAR: f64 = 1e-6;

/// The map is `rotation * scale * inner`.
pub struct Parts {
    pub rotation: Quat,
    /// Negative where the map mirrors, zero where it flattens.
    pub scale: Vec3,
    /// A first rotation, which only a shear needs.
    pub inner: Option<Quat>,
}

/// A singular value decomposition by one-sided Jacobi: turns the columns until they are perpendicular.
pub fn decompose(matrix: Mat3) -> Parts {
    let matrix = matrix.as_dmat3();
    let mut columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let mut turned = DVec3::AXES;
    for step in 0..36 {
        let skew = |&(i, j): &(usize, usize)| {
            let (a, b): (DVec3, DVec3) = (columns[i], columns[j]);
            a.dot(b).powi(2) > PERPENDICULAR.powi(2) * a.length_squared() * b.length_squared()
        };
        let Some((i, j)) = (step..step + 3).map(|k| (k % 3, (k + 1) % 3)).find(skew) else { break };
        let difference = columns[i].length_squared() - columns[j].length_squared();
        let (sin, cos) = (0.5 * (2.0 * columns[i].dot(columns[j]) / difference).atan()).sin_cos();
        for axes in [&mut columns, &mut turned] {
            (axes[i], axes[j]) = (cos * axes[i] + sin * axes[j], cos * axes[j] - sin * axes[i]);
        }
    }

    // The longest columns fix the rotation, as the others may be zero.
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns[b].length_squared().total_cmp(&columns[a].length_squared()));
    let [first, second, third] = order;
    let mut axes = [columns[first].normalize_or(DVec3::AXES[first]); 3];
    let across = columns[second].reject_from_normalized(axes[first]).try_normalize();
    let across = across.filter(|axis| axis.dot(axes[first]).abs() < PERPENDICULAR);
    axes[second] = across.unwrap_or_else(|| axes[first].any_orthonormal_vector());
    axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);

    let quat = |[x, y, z]: [DVec3; 3]| DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize().as_quat();
    Parts {
        rotation: quat(axes),
        scale: Vec3::from([0, 1, 2].map(|i| columns[i].dot(axes[i]) as f32)),
        inner: (turned != DVec3::AXES).then(|| quat(turned).conjugate()),
    }
}
