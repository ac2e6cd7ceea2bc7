//! Lists the physical devices with their capabilities, says why one is unusable, and picks one.

use super::instance::{Instance, InstanceOptions, offers};
use super::limits::shortfalls;
use crate::{Error, Result};
use ash::vk::{self, SubgroupFeatureFlags as Subgroup};
use ash::{ext, khr};
use std::ffi::{CStr, FromBytesUntilNulError};

/// One queue does all the work.
pub(super) const QUEUE_FLAGS: vk::QueueFlags =
    vk::QueueFlags::from_raw(vk::QueueFlags::GRAPHICS.as_raw() | vk::QueueFlags::COMPUTE.as_raw());

/// The version of Vulkan that it reports.
const LAVAPIPE_23_1: u32 = vk::make_api_version(0, 1, 3, 246);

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
    let instance = Instance::new(InstanceOptions::default())?;
    let adapters = Adapter::all(&instance.raw, false)?;
    Ok(adapters.into_iter().map(|adapter| adapter.info).collect())
}

/// What snowcity uses where a device has it.
#[derive(Clone, Copy)]
pub(super) struct Capabilities {
    pub anisotropy: bool,
    /// Textures can be BC7.
    pub block_compression: bool,
    /// Integers of 64 bits, and atomics on them in buffers.
    pub atomics64: bool,
    /// Users' shaders may use `double`.
    pub float64: bool,
    /// Bounds checks can be had for one pipeline, without slowing the others.
    pub pipeline_robustness: bool,
    /// Shaders have paths that suit it.
    pub is_lavapipe: bool,
    /// See `old_lavapipe.rs` and `hoisted_uniforms.rs`.
    pub is_old_lavapipe: bool,
    /// See `swiftshader.rs`.
    pub is_swiftshader: bool,
}

pub(super) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub extensions: Vec<vk::ExtensionProperties>,
    pub capabilities: Capabilities,
    pub queue_families: Vec<vk::QueueFamilyProperties>,
}

/// What only a Vulkan 1.3 device can be asked.
#[derive(Default)]
struct NewerProperties {
    driver: String,
    driver_id: vk::DriverId,
    subgroup_operations: Subgroup,
    has_int64_atomics: bool,
    has_pipeline_robustness: bool,
}

impl Adapter {
    /// The device with this index or part of a name; without one, the best.
    pub fn choose(instance: &ash::Instance, wanted: Option<&str>, windowed: bool) -> Result<Self> {
        let all = Self::all(instance, windowed)?;
        let names: Vec<_> = all.iter().map(|it| format!("{}: {}", it.info.index, it.info.name)).collect();
        let is_wanted = |adapter: &Self| wanted.is_none_or(|text| adapter.is_called(text, names.len()));
        let rank = |adapter: &Self| (adapter.info.unusable.is_some(), adapter.info.kind);
        match (all.into_iter().filter(is_wanted).min_by_key(rank), wanted) {
            (Some(best), _) => best.if_usable(),
            (None, Some(text)) if !names.is_empty() => {
                Err(Error::Input(format!("the device {text:?} matches none of {}", names.join(", "))))
            }
            (None, _) => {
                Err(Error::Device("no Vulkan device; install your GPU's driver, or lavapipe".into()))
            }
        }
    }

    /// The one with this handle.
    pub fn find(instance: &ash::Instance, raw: vk::PhysicalDevice) -> Result<Self> {
        let found = Self::all(instance, false)?.into_iter().find(|adapter| adapter.raw == raw);
        found
            .ok_or_else(|| Error::Input("the physical device is not one of this instance's".into()))?
            .if_usable()
    }

    fn if_usable(self) -> Result<Self> {
        match &self.info.unusable {
            Some(reason) => Err(Error::Device(format!("the device {} {reason}", self.info.name))),
            None => Ok(self),
        }
    }

    fn is_called(&self, text: &str, device_count: usize) -> bool {
        let full_name = format!("{} {}", self.info.name, self.info.driver).to_lowercase();
        match text.parse::<usize>() {
            Ok(index) if index < device_count => self.info.index == index,
            // A lone digit is an index, not part of a model number.
            _ => text.len() > 1 && full_name.contains(&text.to_lowercase()),
        }
    }

    /// Whether it can tell its own clock's time.
    pub fn has_calibrated_timestamps(&self, instance: &Instance) -> bool {
        let Some(entry) =
            instance.entry.as_ref().filter(|_| offers(&self.extensions, ext::calibrated_timestamps::NAME))
        else {
            return false;
        };
        let functions = ext::calibrated_timestamps::Instance::new(entry, &instance.raw);
        // SAFETY: the adapter is this instance's, and has the extension.
        let domains = unsafe { functions.get_physical_device_calibrateable_time_domains(self.raw) };
        domains.is_ok_and(|domains| domains.contains(&vk::TimeDomainEXT::DEVICE))
    }

    /// The first that suits. A usable device has one.
    pub fn queue_family(&self) -> u32 {
        self.queue_families.iter().position(suits).unwrap_or(0) as u32
    }

    fn all(instance: &ash::Instance, windowed: bool) -> Result<Vec<Self>> {
        // SAFETY: the instance is alive.
        let handles = match unsafe { instance.enumerate_physical_devices() } {
            // The loader's answer when no installed driver finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            other => other?,
        };
        let describe = |(index, raw)| Self::describe(instance, index, raw, windowed);
        handles.into_iter().enumerate().map(describe).collect()
    }

    fn describe(
        instance: &ash::Instance,
        index: usize,
        raw: vk::PhysicalDevice,
        windowed: bool,
    ) -> Result<Self> {
        // SAFETY: `raw` comes from this instance.
        let (properties, features, queue_families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw)?,
            )
        };
        let is_current = properties.api_version >= vk::API_VERSION_1_3;
        let newer =
            if is_current { NewerProperties::of(instance, raw, &extensions) } else { Default::default() };

        let subgroup_operations =
            Subgroup::ARITHMETIC | Subgroup::BALLOT | Subgroup::SHUFFLE | Subgroup::VOTE;
        let stores = features.fragment_stores_and_atomics & features.vertex_pipeline_stores_and_atomics;
        let needs = [
            (queue_families.iter().any(suits), "a graphics and compute queue"),
            (
                newer.subgroup_operations.contains(subgroup_operations),
                "subgroup arithmetic, ballots, shuffles and votes",
            ),
            (stores == vk::TRUE, "stores in vertex and fragment shaders"),
            (!windowed || offers(&extensions, khr::swapchain::NAME), "swapchains"),
        ];
        let unmet = needs.iter().filter(|(is_met, _)| !is_met).map(|(_, need)| need.to_string());
        let missing: Vec<String> = if is_current {
            unmet.chain(shortfalls(&properties.limits)).collect()
        } else {
            vec!["Vulkan 1.3".into()]
        };
        let is_lavapipe = newer.driver_id == vk::DriverId::MESA_LLVMPIPE;
        let is_swiftshader = newer.driver_id == vk::DriverId::GOOGLE_SWIFTSHADER;
        let info = DeviceInfo {
            index,
            name: text(properties.device_name_as_c_str()),
            driver: newer.driver,
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::CPU => DeviceKind::Software,
                _ => DeviceKind::Other,
            },
            unusable: (!missing.is_empty()).then(|| format!("lacks {}", missing.join("; "))),
        };
        let capabilities = Capabilities {
            // In software it is very slow.
            anisotropy: features.sampler_anisotropy == vk::TRUE && info.kind != DeviceKind::Software,
            // SwiftShader keeps an unpacked copy too.
            block_compression: features.texture_compression_bc == vk::TRUE && !is_swiftshader,
            atomics64: features.shader_int64 == vk::TRUE && newer.has_int64_atomics,
            float64: features.shader_float64 == vk::TRUE,
            pipeline_robustness: newer.has_pipeline_robustness,
            is_lavapipe,
            is_swiftshader,
            is_old_lavapipe: is_lavapipe && properties.api_version < LAVAPIPE_23_1,
        };
        Ok(Self { raw, info, properties, extensions, capabilities, queue_families })
    }
}

impl NewerProperties {
    fn of(instance: &ash::Instance, raw: vk::PhysicalDevice, extensions: &[vk::ExtensionProperties]) -> Self {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut properties =
            vk::PhysicalDeviceProperties2::default().push_next(&mut driver).push_next(&mut subgroups);
        let mut features12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut robustness = vk::PhysicalDevicePipelineRobustnessFeaturesEXT::default();
        let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut features12);
        if offers(extensions, ext::pipeline_robustness::NAME) {
            features = features.push_next(&mut robustness);
        }
        // SAFETY: `raw` comes from this instance, and knows all the chained structures.
        unsafe {
            instance.get_physical_device_properties2(raw, &mut properties);
            instance.get_physical_device_features2(raw, &mut features);
        }
        let name = format!("{} {}", text(driver.driver_name_as_c_str()), text(driver.driver_info_as_c_str()));
        Self {
            driver: name.trim().into(),
            driver_id: driver.driver_id,
            subgroup_operations: subgroups.supported_operations,
            has_int64_atomics: features12.shader_buffer_int64_atomics == vk::TRUE,
            has_pipeline_robustness: robustness.pipeline_robustness == vk::TRUE,
        }
    }
}

pub(super) fn suits(family: &vk::QueueFamilyProperties) -> bool {
    family.queue_flags.contains(QUEUE_FLAGS)
}

fn text(from_driver: std::result::Result<&CStr, FromBytesUntilNulError>) -> String {
    from_driver.unwrap_or_default().to_string_lossy().into_owned()
}
