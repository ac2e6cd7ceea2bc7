//! What snowcity may ask of any device. A device that offers less is unusable, and a pipeline that binds more is refused
//! on every device, so a test on one finds what would fail on another.

use super::descriptor_set::Slot;
use super::errors::require;
use crate::Result;
use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stage};

/// A limit on the descriptors that one stage of a pipeline layout has.
struct DescriptorLimit {
    name: &'static str,
    counts: &'static [Type],
    needed: u32,
    offered: fn(&vk::PhysicalDeviceLimits) -> u32,
}

/// These are within MoltenVK's. Metal has 31 slots for buffers of both kinds, and MoltenVK keeps a few for itself.
const DESCRIPTOR_LIMITS: [DescriptorLimit; 5] = [
    DescriptorLimit {
        name: "samplers a stage",
        counts: &[Type::COMBINED_IMAGE_SAMPLER],
        needed: 16,
        offered: |limits| limits.max_per_stage_descriptor_samplers,
    },
    DescriptorLimit {
        name: "sampled images a stage",
        counts: &[Type::COMBINED_IMAGE_SAMPLER, Type::SAMPLED_IMAGE, Type::UNIFORM_TEXEL_BUFFER],
        needed: 48,
        offered: |limits| limits.max_per_stage_descriptor_sampled_images,
    },
    DescriptorLimit {
        name: "storage images a stage",
        counts: &[Type::STORAGE_IMAGE],
        needed: 8,
        offered: |limits| limits.max_per_stage_descriptor_storage_images,
    },
    DescriptorLimit {
        name: "storage buffers a stage",
        counts: &[Type::STORAGE_BUFFER],
        needed: 20,
        offered: |limits| limits.max_per_stage_descriptor_storage_buffers,
    },
    DescriptorLimit {
        name: "uniform buffers a stage",
        counts: &[Type::UNIFORM_BUFFER],
        needed: 8,
        offered: |limits| limits.max_per_stage_descriptor_uniform_buffers,
    },
];

const WORKGROUP_THREADS: u32 = 256;
/// A fragment shader's storage buffers, its storage image and its attachment.
const FRAGMENT_OUTPUTS: u32 = 22;

/// Where a device offers less than is needed, such as "16 samplers a stage (it has 8)". All other limits that snowcity
/// meets are within what Vulkan promises, or it makes do with what there is.
pub(super) fn shortfalls(limits: &vk::PhysicalDeviceLimits) -> Vec<String> {
    let of_descriptors =
        DESCRIPTOR_LIMITS.iter().map(|limit| (limit.name, limit.needed, (limit.offered)(limits)));
    let all_descriptors = DESCRIPTOR_LIMITS[1..].iter().map(|limit| limit.needed).sum();
    let threads = limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]);
    let others = [
        ("resources a stage", all_descriptors, limits.max_per_stage_resources),
        ("outputs of a fragment shader", FRAGMENT_OUTPUTS, limits.max_fragment_combined_output_resources),
        ("threads in a workgroup", WORKGROUP_THREADS, threads),
    ];
    let short = of_descriptors.chain(others).filter(|(_, needed, offered)| offered < needed);
    short.map(|(name, needed, offered)| format!("{needed} {name} (it has {offered})")).collect()
}

/// `slots` are those of all sets of a pipeline.
pub(super) fn check_descriptors(slots: &[&Slot]) -> Result<()> {
    for stage in [Stage::COMPUTE, Stage::VERTEX, Stage::FRAGMENT] {
        for DescriptorLimit { name, counts, needed, .. } in &DESCRIPTOR_LIMITS {
            let is_counted =
                |slot: &&&Slot| slot.stages.contains(stage) && counts.contains(&slot.kind.descriptor_type());
            let count = slots.iter().filter(is_counted).count();
            require(count <= *needed as usize, || {
                format!("{count} {name}; not every device has over {needed}")
            })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::SlotKind;

    #[test]
    fn a_mac_has_enough_and_a_device_with_less_is_told_what_it_lacks() {
        let of_mac = vk::PhysicalDeviceLimits::default()
            .max_per_stage_descriptor_samplers(16)
            .max_per_stage_descriptor_sampled_images(128)
            .max_per_stage_descriptor_storage_images(8)
            .max_per_stage_descriptor_storage_buffers(31)
            .max_per_stage_descriptor_uniform_buffers(31)
            .max_per_stage_resources(159)
            .max_fragment_combined_output_resources(47)
            .max_compute_work_group_invocations(1024)
            .max_compute_work_group_size([1024; 3]);
        assert_eq!(shortfalls(&of_mac), [""; 0]);
        let less = of_mac.max_per_stage_descriptor_storage_images(4).max_compute_work_group_invocations(128);
        assert_eq!(
            shortfalls(&less),
            ["8 storage images a stage (it has 4)", "256 threads in a workgroup (it has 128)"]
        );
    }

    #[test]
    fn a_seventeenth_sampler_is_refused() {
        let slot = |has_sampler| {
            let kind = SlotKind::Sampled { is_integer: false, is_array: false, has_sampler };
            Slot { binding: 0, kind, stages: Stage::COMPUTE }
        };
        assert!(check_descriptors(&[&slot(true); 16]).is_ok());
        assert!(check_descriptors(&[&slot(true); 17]).is_err());
        assert!(check_descriptors(&[&slot(false); 17]).is_ok());
    }
}
