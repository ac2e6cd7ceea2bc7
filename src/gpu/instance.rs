//! The Vulkan instance, and the validation layer's messages.

use super::lock;
use crate::{Error, Result};
use ash::{ext, khr, vk};
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const LAYER_WITH_SETTINGS: u32 = vk::make_api_version(0, 1, 3, 272);
/// These remark on the layer's own settings, speed and extensions. The last is about lookups that other
/// parts of a Vulkan installation make: ash never asks a device for a function of the instance.
const NOT_ABOUT_THE_PROGRAM: [&str; 5] = [
    "VALIDATION-SETTINGS",
    "GPUAV-Compile-time",
    "Setting-Limit-Adjusted",
    "specialuse-extension",
    "WARNING-vkGetDeviceProcAddr-device",
];
const SURFACE_EXTENSIONS: [&CStr; 6] = [
    khr::surface::NAME,
    khr::xlib_surface::NAME,
    khr::xcb_surface::NAME,
    khr::wayland_surface::NAME,
    khr::win32_surface::NAME,
    ext::metal_surface::NAME,
];

/// Runs the Khronos validation layer with synchronisation checks, and these on top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Validation {
    /// Instruments shaders to catch accesses out of bounds.
    pub gpu_assisted: bool,
    /// Warns of legal but unwise use.
    pub best_practices: bool,
}

pub(super) type Messages = Mutex<Vec<String>>;

pub(super) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    pub is_gpu_assisted: bool,
    /// `Some` under validation. Shared, so that it can be read after teardown.
    pub messages: Option<Arc<Messages>>,
    messenger: vk::DebugUtilsMessengerEXT,
}

impl Instance {
    /// `checks_descriptors` is part of GPU-assisted validation.
    pub fn new(validation: Option<Validation>, checks_descriptors: bool, windowed: bool) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to be one.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| {
            Error::Device(format!("no Vulkan loader ({error}); install one, such as Debian's libvulkan1"))
        })?;
        // SAFETY: these queries have no preconditions.
        let (offered, layers) = unsafe {
            (
                entry.enumerate_instance_extension_properties(None)?,
                entry.enumerate_instance_layer_properties()?,
            )
        };
        let mut extensions = vec![ext::debug_utils::NAME, khr::portability_enumeration::NAME];
        extensions.extend(SURFACE_EXTENSIONS.iter().filter(|_| windowed));
        extensions.retain(|name| offers(&offered, name));
        let has_debug_utils = extensions.contains(&ext::debug_utils::NAME);

        let application =
            vk::ApplicationInfo::default().application_name(c"snowcity").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if extensions.contains(&khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let messages = validation.map(|_| Arc::new(Messages::default()));
        let checks = validation.map(enabled_checks).unwrap_or_default();
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        // Without the first, current layers see no hazard between two shaders.
        let values = [
            (c"syncval_shader_accesses_heuristic", &vk::TRUE),
            (c"gpuav_descriptor_checks", &checks_descriptors.into()),
        ];
        let values = values.map(|(name, value): (_, &vk::Bool32)| {
            let mut setting = vk::LayerSettingEXT::default().layer_name(VALIDATION_LAYER).setting_name(name);
            (setting.value_count, setting.p_values) = (1, std::ptr::from_ref(value).cast());
            setting.ty(vk::LayerSettingTypeEXT::BOOL32)
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&values);
        let listener = messages.as_ref().map(listener);
        // Chained to the instance, it also hears of the instance's own creation and destruction.
        let mut early_listener = listener;
        let layer_names = [VALIDATION_LAYER.as_ptr()];
        if let Some(early_listener) = &mut early_listener {
            let layer = layers.iter().find(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER));
            let Some(layer) = layer.filter(|_| has_debug_utils) else {
                return Err(Error::Device(
                    "the Khronos validation layer is missing; install it (Debian: vulkan-validationlayers)"
                        .into(),
                ));
            };
            extensions.push(ext::validation_features::NAME);
            info = info.enabled_layer_names(&layer_names).push_next(&mut features).push_next(early_listener);
            // Old loaders refuse VK_EXT_layer_settings by name, but the layer reads this without it.
            info =
                if layer.spec_version >= LAYER_WITH_SETTINGS { info.push_next(&mut settings) } else { info };
        }

        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        // SAFETY: all that `info` points to outlives the call, and `messages` outlives the instance.
        let raw = unsafe { entry.create_instance(&info.enabled_extension_names(&names), None) }.map_err(|error| {
            Error::Device(format!(
                "no Vulkan driver ({error:?}); install your GPU's, or lavapipe (Debian: mesa-vulkan-drivers)"
            ))
        })?;
        let mut instance = Self {
            entry,
            raw,
            has_debug_utils,
            is_gpu_assisted: validation.is_some_and(|it| it.gpu_assisted),
            messages,
            messenger: Default::default(),
        };
        if let Some(listener) = listener {
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before `messages`.
            instance.messenger =
                unsafe { instance.debug_utils().create_debug_utils_messenger(&listener, None)? };
        }
        Ok(instance)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every device holds the instance, so none is left.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug_utils().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn enabled_checks(validation: Validation) -> Vec<vk::ValidationFeatureEnableEXT> {
    use vk::ValidationFeatureEnableEXT as Check;
    let mut checks = vec![Check::SYNCHRONIZATION_VALIDATION];
    checks.extend(validation.gpu_assisted.then_some(Check::GPU_ASSISTED));
    checks.extend(validation.best_practices.then_some(Check::BEST_PRACTICES));
    checks
}

fn listener(messages: &Arc<Messages>) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(keep_message))
        .user_data(Arc::as_ptr(messages).cast_mut().cast())
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // A fault in a frame repeats in every frame; the first reports say it all.
    const MOST: usize = 32;
    // SAFETY: the layer passes valid data, and the pointer that `listener` gave it.
    let (id, text, messages) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>())
    };
    let id = id.unwrap_or_default().to_string_lossy();
    let mut messages = lock(messages);
    if messages.len() < MOST && !NOT_ABOUT_THE_PROGRAM.iter().any(|it| id.contains(it)) {
        messages.push(format!("{id}: {}", text.unwrap_or_default().to_string_lossy()));
    }
    vk::FALSE
}
