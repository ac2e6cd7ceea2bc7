//! Runs the Khronos validation layer, and collects its messages.

use crate::locks::lock;
use crate::{Error, Result};
use ash::vk::{self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

pub(super) const LAYER_NAME: &CStr = c"VK_LAYER_KHRONOS_validation";

/// A fault in a frame repeats in every frame; the first reports say it all.
const MAX_MESSAGES: usize = 32;
/// These remark on the layer's own settings, speed and extensions. The last is about lookups that other
/// parts of a Vulkan installation make: ash never asks a device for a function of the instance.
const NOT_ABOUT_THE_PROGRAM: [&str; 5] = [
    "VALIDATION-SETTINGS",
    "GPUAV-Compile-time",
    "Setting-Limit-Adjusted",
    "specialuse-extension",
    "WARNING-vkGetDeviceProcAddr-device",
];

/// Runs the Khronos validation layer with synchronisation checks, and these on top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Validation {
    /// Instruments shaders to catch accesses out of bounds.
    pub gpu_assisted: bool,
    /// Warns of legal but unwise use.
    pub best_practices: bool,
}

impl Validation {
    pub(super) fn checks(self) -> Vec<vk::ValidationFeatureEnableEXT> {
        use vk::ValidationFeatureEnableEXT as Check;
        let mut checks = vec![Check::SYNCHRONIZATION_VALIDATION];
        checks.extend(self.gpu_assisted.then_some(Check::GPU_ASSISTED));
        checks.extend(self.best_practices.then_some(Check::BEST_PRACTICES));
        checks
    }
}

pub(super) fn layer_settings(checks_descriptors: bool) -> [vk::LayerSettingEXT<'static>; 2] {
    [
        // Without this, current layers see no hazard between two shaders.
        switch(c"syncval_shader_accesses_heuristic", true),
        switch(c"gpuav_descriptor_checks", checks_descriptors),
    ]
}

fn switch(name: &'static CStr, is_on: bool) -> vk::LayerSettingEXT<'static> {
    let value: &'static vk::Bool32 = if is_on { &vk::TRUE } else { &vk::FALSE };
    let setting = vk::LayerSettingEXT::default().layer_name(LAYER_NAME).setting_name(name);
    vk::LayerSettingEXT {
        ty: vk::LayerSettingTypeEXT::BOOL32,
        value_count: 1,
        p_values: std::ptr::from_ref(value).cast(),
        ..setting
    }
}

pub(super) type Messages = Mutex<Vec<String>>;

/// Any message is an error.
pub(super) fn take_messages(messages: Option<&Messages>) -> Result<()> {
    let taken = messages.map(|messages| std::mem::take(&mut *lock(messages))).unwrap_or_default();
    if taken.is_empty() { Ok(()) } else { Err(Error::Validation(taken)) }
}

/// `messages` must outlive whatever is made with this.
pub(super) fn messenger_info(messages: &Arc<Messages>) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(keep_message))
        .user_data(Arc::as_ptr(messages).cast_mut().cast())
}

unsafe extern "system" fn keep_message(
    _: Severity,
    _: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `messenger_info` gave it.
    let (id, text, messages) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>())
    };
    let id = id.unwrap_or_default().to_string_lossy();
    let mut messages = lock(messages);
    if messages.len() < MAX_MESSAGES && !NOT_ABOUT_THE_PROGRAM.iter().any(|ignored| id.contains(ignored)) {
        messages.push(format!("{id}: {}", text.unwrap_or_default().to_string_lossy()));
    }
    vk::FALSE
}
