//! The Vulkan instance: our own, or a caller's.

use super::validation::{self, Messages, Validation};
use crate::{Error, Result};
use ash::{ext, khr, vk};
use std::ffi::CStr;
use std::sync::Arc;

const FIRST_LAYER_WITH_SETTINGS: u32 = vk::make_api_version(0, 1, 3, 272);
const SURFACE_EXTENSIONS: [&CStr; 6] = [
    khr::surface::NAME,
    khr::xlib_surface::NAME,
    khr::xcb_surface::NAME,
    khr::wayland_surface::NAME,
    khr::win32_surface::NAME,
    ext::metal_surface::NAME,
];

#[derive(Clone, Copy, Default)]
pub(super) struct InstanceOptions {
    pub validation: Option<Validation>,
    /// A part of GPU-assisted validation.
    pub checks_descriptors: bool,
    pub windowed: bool,
}

pub(super) struct Instance {
    /// `None` if the instance is the caller's, who then destroys it.
    pub entry: Option<ash::Entry>,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    pub is_gpu_assisted: bool,
    /// `Some` under validation. Shared, so that it can be read after teardown.
    pub messages: Option<Arc<Messages>>,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
}

impl Instance {
    pub fn new(options: InstanceOptions) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to be one.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| {
            Error::Device(format!("no Vulkan loader ({error}); install one, such as Debian's libvulkan1"))
        })?;
        // SAFETY: this query has no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None)? };
        let mut extensions = vec![ext::debug_utils::NAME, khr::portability_enumeration::NAME];
        if options.windowed {
            extensions.extend(SURFACE_EXTENSIONS);
        }
        extensions.retain(|name| offers(&offered, name));

        let messages = options.validation.map(|_| Arc::new(Messages::default()));
        let mut instance = Self {
            raw: create(&entry, &extensions, options, messages.as_ref())?,
            entry: Some(entry.clone()),
            has_debug_utils: extensions.contains(&ext::debug_utils::NAME),
            is_gpu_assisted: options.validation.is_some_and(|validation| validation.gpu_assisted),
            messages,
            messenger: None,
        };
        if let Some(messages) = &instance.messages {
            let functions = ext::debug_utils::Instance::new(&entry, &instance.raw);
            let info = validation::messenger_info(messages);
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before `messages`.
            let messenger = unsafe { functions.create_debug_utils_messenger(&info, None)? };
            instance.messenger = Some((functions, messenger));
        }
        Ok(instance)
    }

    pub fn borrowed(raw: ash::Instance) -> Self {
        Self {
            entry: None,
            raw,
            has_debug_utils: false,
            is_gpu_assisted: false,
            messages: None,
            messenger: None,
        }
    }

    pub fn is_borrowed(&self) -> bool {
        self.entry.is_none()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every device holds the instance, so none is left.
        unsafe {
            if let Some((functions, messenger)) = &self.messenger {
                functions.destroy_debug_utils_messenger(*messenger, None);
            }
            if !self.is_borrowed() {
                self.raw.destroy_instance(None);
            }
        }
    }
}

/// With `messages`, it runs the validation layer.
fn create(
    entry: &ash::Entry,
    extensions: &[&CStr],
    options: InstanceOptions,
    messages: Option<&Arc<Messages>>,
) -> Result<ash::Instance> {
    let application =
        vk::ApplicationInfo::default().application_name(c"snowcity").api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if extensions.contains(&khr::portability_enumeration::NAME) {
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    let mut extension_names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();

    let layer_names = [validation::LAYER_NAME.as_ptr()];
    let checks = options.validation.map(Validation::checks).unwrap_or_default();
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let setting_values = validation::layer_settings(options.checks_descriptors);
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&setting_values);
    // Chained to the instance, a messenger also hears of the instance's own creation and destruction.
    let mut messenger = messages.map(validation::messenger_info);
    if let Some(messenger) = &mut messenger {
        let layer_version = validation_layer_version(entry, extensions)?;
        extension_names.push(ext::validation_features::NAME.as_ptr());
        info = info.enabled_layer_names(&layer_names).push_next(&mut features).push_next(messenger);
        // Old loaders refuse VK_EXT_layer_settings by name, but the layer reads this without it.
        if layer_version >= FIRST_LAYER_WITH_SETTINGS {
            info = info.push_next(&mut settings);
        }
    }

    // SAFETY: all that `info` points to outlives the call, and `messages` outlives the instance.
    unsafe { entry.create_instance(&info.enabled_extension_names(&extension_names), None) }.map_err(|error| {
        Error::Device(format!(
            "no Vulkan driver ({error:?}); install your GPU's, or lavapipe (Debian: mesa-vulkan-drivers)"
        ))
    })
}

fn validation_layer_version(entry: &ash::Entry, extensions: &[&CStr]) -> Result<u32> {
    // SAFETY: this query has no preconditions.
    let layers = unsafe { entry.enumerate_instance_layer_properties()? };
    let layer = layers.iter().find(|layer| layer.layer_name_as_c_str() == Ok(validation::LAYER_NAME));
    match layer {
        Some(layer) if extensions.contains(&ext::debug_utils::NAME) => Ok(layer.spec_version),
        _ => Err(Error::Device(
            "the Khronos validation layer is missing; install it (Debian: vulkan-validationlayers)".into(),
        )),
    }
}

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
