//! Lists the physical devices, says why one is unusable, and picks one.

use super::instance::{Instance, offers};
use crate::{Error, Result};
use ash::khr;
use ash::vk::{self, SubgroupFeatureFlags as Subgroup};
use std::ffi::CStr;

/// What a device is, from the most preferred to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the processor's memory.
    Integrated,
    /// A virtual GPU, or one that does not say.
    Other,
    /// A driver that runs on the processor, such as lavapipe.
    Software,
}

/// A Vulkan device.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// Its place in [`devices`].
    pub index: usize,
    /// Its name.
    pub name: String,
    /// Its driver's name and version.
    pub driver: String,
    /// What it is.
    pub kind: DeviceKind,
    /// What it lacks, if snowcity cannot run on it.
    pub unusable: Option<String>,
}

/// Every Vulkan device of this computer, usable or not.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Ok(Adapter::all(&Instance::new(None, false, false)?, false)?
        .into_iter()
        .map(|adapter| adapter.info)
        .collect())
}

pub(super) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub extensions: Vec<vk::ExtensionProperties>,
    pub has_anisotropy: bool,
    pub queue_family: u32,
    pub timestamp_bits: u32,
}

impl Adapter {
    /// The device with this index or part of a name; without one, the best.
    pub fn choose(instance: &Instance, wanted: Option<&str>, windowed: bool) -> Result<Self> {
        let all = Self::all(instance, windowed)?;
        let names: Vec<_> = all.iter().map(|it| format!("{}: {}", it.info.index, it.info.name)).collect();
        let matches = |info: &DeviceInfo| match wanted.map(|text| (text, text.parse::<usize>())) {
            None => true,
            Some((_, Ok(index))) if index < names.len() => info.index == index,
            Some((text, _)) => {
                // A lone digit is an index, not part of a model number.
                text.len() > 1
                    && format!("{} {}", info.name, info.driver).to_lowercase().contains(&text.to_lowercase())
            }
        };
        let candidates = all.into_iter().filter(|adapter| matches(&adapter.info));
        let best = candidates.min_by_key(|adapter| (adapter.info.unusable.is_some(), adapter.info.kind));
        let best = best.ok_or_else(|| match wanted {
            Some(text) if !names.is_empty() => {
                Error::Input(format!("--device {text:?} matches none of {}", names.join(", ")))
            }
            _ => Error::Device("no Vulkan device; install your GPU's driver, or lavapipe".into()),
        })?;
        match &best.info.unusable {
            Some(reason) => Err(Error::Device(format!("the device {} {reason}", best.info.name))),
            None => Ok(best),
        }
    }

    fn all(instance: &Instance, windowed: bool) -> Result<Vec<Self>> {
        // SAFETY: the instance is alive.
        let handles = match unsafe { instance.raw.enumerate_physical_devices() } {
            // The loader's answer when no installed driver finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            other => other?,
        };
        let describe = |(index, raw)| Self::describe(&instance.raw, index, raw, windowed);
        handles.into_iter().enumerate().map(describe).collect()
    }

    fn describe(
        instance: &ash::Instance,
        index: usize,
        raw: vk::PhysicalDevice,
        windowed: bool,
    ) -> Result<Self> {
        // SAFETY: `raw` comes from this instance.
        let (properties, features, families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw)?,
            )
        };
        let is_current = properties.api_version >= vk::API_VERSION_1_3;
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut features12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        if is_current {
            // SAFETY: a Vulkan 1.3 device knows all the chained structures.
            unsafe {
                let mut properties =
                    vk::PhysicalDeviceProperties2::default().push_next(&mut driver).push_next(&mut subgroups);
                instance.get_physical_device_properties2(raw, &mut properties);
                let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut features12);
                instance.get_physical_device_features2(raw, &mut features);
            }
        }
        let universal = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue = families.iter().zip(0..).find(|(family, _)| family.queue_flags.contains(universal));
        let stores = features.fragment_stores_and_atomics & features.vertex_pipeline_stores_and_atomics;
        let needs = [
            (is_current, "Vulkan 1.3"),
            (queue.is_some(), "a graphics and compute queue"),
            (features.shader_int64 & features12.shader_buffer_int64_atomics != 0, "64-bit buffer atomics"),
            (
                subgroups
                    .supported_operations
                    .contains(Subgroup::ARITHMETIC | Subgroup::BALLOT | Subgroup::VOTE),
                "subgroup operations",
            ),
            (stores != 0, "stores in vertex and fragment shaders"),
            (!windowed || offers(&extensions, khr::swapchain::NAME), "swapchains"),
        ];
        let text = |text: Option<&CStr>| text.unwrap_or_default().to_string_lossy().into_owned();
        let driver =
            [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()].map(|part| text(part.ok()));
        let info = DeviceInfo {
            index,
            name: text(properties.device_name_as_c_str().ok()),
            driver: driver.join(" ").trim().to_owned(),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::CPU => DeviceKind::Software,
                _ => DeviceKind::Other,
            },
            unusable: needs.iter().find(|(has, _)| !has).map(|(_, need)| format!("lacks {need}")),
        };
        let (queue_family, timestamp_bits) =
            queue.map_or((0, 0), |(family, i)| (i, family.timestamp_valid_bits));
        let has_anisotropy = features.sampler_anisotropy != 0;
        Ok(Self { raw, info, properties, extensions, has_anisotropy, queue_family, timestamp_bits })
    }
}
