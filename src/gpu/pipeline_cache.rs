//! Keeps compiled pipelines in the user's cache folder between runs.
//!
//! Drivers trust this data, and some crash on damage, so the file starts with a checksum.

use crate::{Result, output::write_atomically};
use ash::vk;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// Pipelines of earlier versions pile up in a cache; past this size it starts afresh.
const MAX_BYTES: usize = 64 << 20;

pub(super) fn load(
    device: &ash::Device,
    properties: &vk::PhysicalDeviceProperties,
) -> Result<vk::PipelineCache> {
    let file = read(properties);
    let info = vk::PipelineCacheCreateInfo::default().initial_data(intact(&file).unwrap_or_default());
    // SAFETY: the data is empty, or exactly what this driver returned.
    Ok(unsafe { device.create_pipeline_cache(&info, None)? })
}

/// A cache is only a convenience, so failing to save it is no error.
pub(super) fn save(
    device: &ash::Device,
    properties: &vk::PhysicalDeviceProperties,
    cache: vk::PipelineCache,
) -> Option<()> {
    // SAFETY: the cache is alive, and no other thread uses it any more.
    let data = unsafe { device.get_pipeline_cache_data(cache) }.ok()?;
    if intact(&read(properties)).is_some_and(|saved| saved.len() == data.len()) {
        return Some(());
    }
    let path = path(properties)?;
    std::fs::create_dir_all(path.parent()?).ok()?;
    write_atomically(&path, |file| file.write_all(&sealed(&data))).ok()
}

fn path(properties: &vk::PhysicalDeviceProperties) -> Option<PathBuf> {
    let vk::PhysicalDeviceProperties { vendor_id, device_id, driver_version, pipeline_cache_uuid, .. } =
        properties;
    let driver = checksum((vendor_id, device_id, driver_version, pipeline_cache_uuid));
    Some(dirs::cache_dir()?.join("snowcity").join(format!("pipelines-{driver:016x}.bin")))
}

fn read(properties: &vk::PhysicalDeviceProperties) -> Vec<u8> {
    path(properties).and_then(|path| std::fs::read(path).ok()).unwrap_or_default()
}

fn checksum(data: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    data.hash(&mut hasher);
    hasher.finish()
}

fn sealed(data: &[u8]) -> Vec<u8> {
    [&checksum(data).to_le_bytes(), data].concat()
}

fn intact(file: &[u8]) -> Option<&[u8]> {
    let (sum, data) = file.split_first_chunk()?;
    (data.len() <= MAX_BYTES && u64::from_le_bytes(*sum) == checksum(data)).then_some(data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flipped_byte_or_truncation_is_noticed() {
        let file = sealed(b"compiled pipelines");
        assert_eq!(intact(&file), Some(&b"compiled pipelines"[..]));
        for at in 0..file.len() {
            let mut damaged = file.clone();
            damaged[at] ^= 1;
            assert_eq!(intact(&damaged), None);
            assert_eq!(intact(&file[..at]), None);
        }
    }
}
