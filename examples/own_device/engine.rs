//! The least of an engine: an instance, a device that meets snowcity's requirements, and one command buffer.

use snowcity::ash::{self, ext, vk};
use snowcity::{BorrowedDevice, DeviceRequirements, RawImage};
use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

static VALIDATION_MESSAGES: AtomicU32 = AtomicU32::new(0);

pub struct Engine {
    pub objects: BorrowedDevice,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    debug_utils: ext::debug_utils::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    /// It keeps the Vulkan loader open.
    _entry: ash::Entry,
}

impl Engine {
    pub fn new(validates: bool) -> Result<Self> {
        // SAFETY: each object is made from live ones, and `close` destroys them in reverse.
        unsafe {
            let entry = ash::Entry::load()?;
            let instance = create_instance(&entry, validates)?;
            let debug_utils = ext::debug_utils::Instance::new(&entry, &instance);
            let messenger = debug_utils.create_debug_utils_messenger(&messenger_info(), None)?;
            let objects = create_device(instance)?;

            let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(objects.queue_family);
            let pool = objects.device.create_command_pool(&pool_info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = objects.device.allocate_command_buffers(&info)?[0];
            Ok(Self { objects, pool, commands, debug_utils, messenger, _entry: entry })
        }
    }

    /// The commands are submitted even if `record` fails, as snowcity asks.
    pub fn submit_and_wait<T>(&self, record: impl FnOnce(vk::CommandBuffer) -> Result<T>) -> Result<T> {
        let BorrowedDevice { device, queue, .. } = &self.objects;
        let commands = [self.commands];
        // SAFETY: the queue is idle, so the command buffer is free.
        unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            device.begin_command_buffer(self.commands, &Default::default())?;
            let result = record(self.commands);
            device.end_command_buffer(self.commands)?;
            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(*queue, &[submission], vk::Fence::null())?;
            device.queue_wait_idle(*queue)?;
            result
        }
    }

    /// The texels of a live image with four bytes in each, row by row.
    pub fn read(&self, image: &RawImage) -> Result<Vec<u8>> {
        let device = &self.objects.device;
        let size = u64::from(4 * image.extent.width * image.extent.height);
        let info = vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the buffer is read and destroyed only after the copy has finished.
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            let memory = self.allocate_on_host(device.get_buffer_memory_requirements(buffer))?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            self.submit_and_wait(|commands| {
                copy_to_host(device, commands, image, buffer);
                Ok(())
            })?;
            let mapped = device.map_memory(memory, 0, size, Default::default())?;
            let bytes = std::slice::from_raw_parts(mapped.cast(), size as usize).to_vec();
            device.destroy_buffer(buffer, None);
            device.free_memory(memory, None);
            Ok(bytes)
        }
    }

    fn allocate_on_host(&self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let BorrowedDevice { instance, physical_device, device, .. } = &self.objects;
        let on_host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the physical device is this instance's.
        let memory = unsafe { instance.get_physical_device_memory_properties(*physical_device) };
        let suits = |&index: &u32| {
            let is_allowed = needs.memory_type_bits & (1 << index) != 0;
            is_allowed && memory.memory_types[index as usize].property_flags.contains(on_host)
        };
        let index = (0..memory.memory_type_count).find(suits).ok_or("no memory that the host can read")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the device has this type of memory.
        Ok(unsafe { device.allocate_memory(&info, None)? })
    }

    /// Call it when all that was made on the device is gone. It fails if the validation layer has spoken.
    pub fn close(self) -> Result<()> {
        // SAFETY: the queue is idle, and nothing uses these any more.
        unsafe {
            self.objects.device.destroy_command_pool(self.pool, None);
            self.objects.device.destroy_device(None);
            self.debug_utils.destroy_debug_utils_messenger(self.messenger, None);
            self.objects.instance.destroy_instance(None);
        }
        match VALIDATION_MESSAGES.load(Ordering::Relaxed) {
            0 => Ok(()),
            count => Err(format!("the validation layer gave {count} messages").into()),
        }
    }
}

fn create_instance(entry: &ash::Entry, validates: bool) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default().api_version(DeviceRequirements::API_VERSION);
    let extensions = [ext::debug_utils::NAME.as_ptr()];
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let mut info =
        vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
    if validates {
        info = info.enabled_layer_names(&layers).push_next(&mut features);
    }
    // SAFETY: all that `info` points to is alive.
    Ok(unsafe { entry.create_instance(&info, None)? })
}

fn create_device(instance: ash::Instance) -> Result<BorrowedDevice> {
    // SAFETY: the instance is alive and of the version that snowcity asks for.
    unsafe {
        let mut candidates = instance.enumerate_physical_devices()?;
        let kind = |&candidate: &_| instance.get_physical_device_properties(candidate).device_type;
        candidates.sort_by_key(|candidate| kind(candidate) == vk::PhysicalDeviceType::CPU);
        let usable = |candidate| Some((candidate, DeviceRequirements::of(&instance, candidate).ok()?));
        let (physical_device, mut requirements) =
            candidates.into_iter().find_map(usable).ok_or("no device that snowcity can use")?;

        // An engine adds its own features and extensions to `requirements` here.
        let queue_family = requirements.queue_family;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let info = requirements.apply_to(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
        let device = instance.create_device(physical_device, &info, None)?;
        let queue = device.get_device_queue(queue_family, 0);
        Ok(BorrowedDevice { instance, physical_device, device, queue_family, queue })
    }
}

/// # Safety
/// `commands` is recording, and `buffer` can hold the image.
unsafe fn copy_to_host(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    image: &RawImage,
    buffer: vk::Buffer,
) {
    use vk::{AccessFlags2 as Access, ImageAspectFlags as Aspect, PipelineStageFlags2 as Stage};
    const FOR_COPY: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
    let aspect = if image.format == vk::Format::D32_SFLOAT { Aspect::DEPTH } else { Aspect::COLOR };
    let change_layout = |from, to| {
        let whole = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS)
            .dst_access_mask(Access::MEMORY_READ)
            .old_layout(from)
            .new_layout(to)
            .image(image.image)
            .subresource_range(whole)]
    };
    let region = vk::BufferImageCopy::default()
        .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1))
        .image_extent(image.extent.into());
    let to_host = [vk::MemoryBarrier2::default()
        .src_stage_mask(Stage::COPY)
        .src_access_mask(Access::TRANSFER_WRITE)
        .dst_stage_mask(Stage::HOST)
        .dst_access_mask(Access::HOST_READ)];
    let to_copy = change_layout(image.layout, FOR_COPY);
    let back = change_layout(FOR_COPY, image.layout);
    let before = vk::DependencyInfo::default().image_memory_barriers(&to_copy);
    let after = vk::DependencyInfo::default().image_memory_barriers(&back).memory_barriers(&to_host);
    // SAFETY: the caller's promise.
    unsafe {
        device.cmd_pipeline_barrier2(commands, &before);
        device.cmd_copy_image_to_buffer(commands, image.image, FOR_COPY, buffer, &[region]);
        device.cmd_pipeline_barrier2(commands, &after);
    }
}

fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(print_message))
}

unsafe extern "system" fn print_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let text = unsafe { (*data).message_as_c_str() };
    eprintln!("{}", text.unwrap_or_default().to_string_lossy());
    VALIDATION_MESSAGES.fetch_add(1, Ordering::Relaxed);
    vk::FALSE
}
