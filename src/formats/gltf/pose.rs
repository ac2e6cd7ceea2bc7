//! Puts morphed and skinned meshes in their default pose.

use super::data::Data;
use super::nodes::affine;
use super::schema::{Attributes, Int, Semantic};
use super::selection::Selection;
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
            let matrices = matrices.shaped(matrices.count.max(skin.joints.len()), &[16])?;
            matrices.floats::<[f32; 16], 16>(&Selection::Run(0..skin.joints.len()))
        };
        let inverse_binds =
            skin.inverse_bind_matrices.map(read).transpose().within(|| "inverse bind matrices")?;
        let first_joint = skin.joints.first().ok_or("it has no joints")?;
        let origin = first_joint.pick(world_from_nodes, "node")?.translation;
        let joint = |(number, node): (usize, &Int)| {
            let joint_from_mesh = inverse_binds
                .as_ref()
                .map_or(DAffine3::IDENTITY, |matrices| affine(&matrices[number].map(f64::from)));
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
        for set in 0..=u16::MAX {
            let joints = vertices.attribute(Semantic::Joints(set), &[4])?;
            let weights = vertices.attribute(Semantic::Weights(set), &[4])?;
            let (Some(joints), Some(weights)) = (joints, weights) else { break };
            let joints: Vec<[f32; 4]> = joints.floats(&vertices.used)?;
            let weights: Vec<[f32; 4]> = weights.normalized().floats(&vertices.used)?;
            for ((sum, joints), weights) in sums.iter_mut().zip(joints).zip(weights) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                    *sum += *Int(joint as u32).pick(&self.posed_from_mesh, "joint")? * weight;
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
    let offsets = |name: Semantic| -> Checked<Vec<Vec3>> {
        let accessor = target.get(name).map(|index| vertices.offsets(index)).transpose().within(|| name)?;
        vertices.gather(accessor)
    };
    for (position, offset) in primitive.positions.iter_mut().zip(offsets(Semantic::Position)?) {
        *position += offset * weight;
    }
    for (normal, offset) in primitive.normals.iter_mut().zip(offsets(Semantic::Normal)?) {
        *normal += offset * weight;
    }
    for (tangent, offset) in primitive.tangents.iter_mut().zip(offsets(Semantic::Tangent)?) {
        *tangent += (offset * weight).extend(0.0);
    }
    Ok(())
}
