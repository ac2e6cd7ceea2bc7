//! Puts morphed and skinned meshes in their default pose.

use super::data::Data;
use super::nodes::affine;
use super::schema::{Attributes, Int};
use super::vertices::Vertices;
use crate::formats::report::{Checked, Within};
use crate::scene::Primitive;
use glam::{DAffine3, DVec3, Mat3, Mat4, Vec3};

/// A skin's joints as the file's nodes place them.
pub struct Skin {
    /// The absolute position that posed vertices are relative to.
    pub origin: DVec3,
    posed_from_mesh: Vec<Mat4>,
}

impl Skin {
    /// `world_from_nodes` has the transform of every node.
    pub fn new(data: &Data, index: Int, world_from_nodes: &[DAffine3]) -> Checked<Self> {
        let skin = index.pick(&data.document.skins, "skin")?;
        let read = |index| {
            let matrices = data.accessor(index)?;
            matrices.shaped(matrices.count.max(skin.joints.len()), &[16])
        };
        let inverse_binds =
            skin.inverse_bind_matrices.map(read).transpose().within(|| "inverse bind matrices")?;
        let first_joint = skin.joints.first().ok_or("it has no joints")?;
        let origin = first_joint.pick(world_from_nodes, "node")?.translation;
        let joint = |(number, node): (usize, &Int)| {
            let joint_from_mesh = inverse_binds
                .map_or(DAffine3::IDENTITY, |matrices| affine(&matrices.get(number).map(f64::from)));
            let mut posed_from_mesh = *node.pick(world_from_nodes, "node")? * joint_from_mesh;
            posed_from_mesh.translation -= origin;
            Ok(posed_from_mesh.as_affine3().into())
        };
        Ok(Self {
            origin,
            posed_from_mesh: skin.joints.iter().enumerate().map(joint).collect::<Checked<_>>()?,
        })
    }

    /// Each vertex's weighted mean of its joints' matrices.
    fn blend(&self, vertices: &Vertices) -> Checked<Vec<Mat4>> {
        let mut sums = vec![Mat4::ZERO; vertices.used.len()];
        for set in 0.. {
            let joints = vertices.attribute(&format!("JOINTS_{set}"), &[4])?;
            let weights = vertices.attribute(&format!("WEIGHTS_{set}"), &[4])?;
            let (Some(joints), Some(weights)) = (joints, weights) else { break };
            let weights = weights.normalized();
            for (sum, &vertex) in sums.iter_mut().zip(&vertices.used) {
                let pairs =
                    joints.get::<4>(vertex as usize).into_iter().zip(weights.get::<4>(vertex as usize));
                for (joint, weight) in pairs.filter(|(_, weight)| *weight > 0.0) {
                    *sum += *Int(joint as usize).pick(&self.posed_from_mesh, "joint")? * weight;
                }
            }
        }
        // The last entry of each sum is the sum of its weights.
        let mean = |sum: Mat4| if sum.w_axis.w > 0.0 { sum / sum.w_axis.w } else { self.posed_from_mesh[0] };
        Ok(sums.into_iter().map(mean).collect())
    }

    fn apply(&self, vertices: &Vertices, primitive: &mut Primitive) -> Checked<()> {
        let matrices = self.blend(vertices)?;
        for (position, matrix) in primitive.positions.iter_mut().zip(&matrices) {
            *position = (*matrix * position.extend(1.0)).truncate();
        }
        for (normal, matrix) in primitive.normals.iter_mut().zip(&matrices) {
            *normal = Mat3::from_mat4(*matrix).inverse_or_zero().transpose() * *normal;
        }
        for (tangent, matrix) in primitive.tangents.iter_mut().zip(&matrices) {
            let linear = Mat3::from_mat4(*matrix);
            *tangent = (linear * tangent.truncate()).extend(tangent.w * linear.determinant().signum());
        }
        // The instance is not mirrored, so a mirrored skeleton must turn the triangles itself.
        for triangle in primitive.indices.as_chunks_mut::<3>().0 {
            if matrices[triangle[0] as usize].determinant() < 0.0 {
                triangle.swap(1, 2);
            }
        }
        Ok(())
    }
}

pub struct Pose<'a> {
    /// The weights of the morph targets.
    pub weights: &'a [f32],
    pub skin: Option<&'a Skin>,
}

impl Pose<'_> {
    pub fn apply(&self, vertices: &Vertices, primitive: &mut Primitive) -> Checked<()> {
        for (number, (target, &weight)) in vertices.source.targets.iter().zip(self.weights).enumerate() {
            if weight != 0.0 {
                morph(vertices, target, weight, primitive).within(|| format!("morph target {number}"))?;
            }
        }
        self.skin.map_or(Ok(()), |skin| skin.apply(vertices, primitive))
    }
}

/// Adds a morph target's offsets, times `weight`.
fn morph(vertices: &Vertices, target: &Attributes, weight: f32, primitive: &mut Primitive) -> Checked<()> {
    let offsets = |name: &str| -> Checked<Vec<Vec3>> {
        let accessor = target.get(name).map(|&index| vertices.offsets(index)).transpose().within(|| name)?;
        Ok(vertices.gather(accessor))
    };
    for (position, offset) in primitive.positions.iter_mut().zip(offsets("POSITION")?) {
        *position += offset * weight;
    }
    for (normal, offset) in primitive.normals.iter_mut().zip(offsets("NORMAL")?) {
        *normal += offset * weight;
    }
    for (tangent, offset) in primitive.tangents.iter_mut().zip(offsets("TANGENT")?) {
        *tangent += (offset * weight).extend(0.0);
    }
    Ok(())
}
