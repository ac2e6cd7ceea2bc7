//! Keeps compiled pipelines in the user's cache folder between runs.
//!
//! Drivers trust this data, and some crash on damage, so the file starts with a checksum.

use super::device::Device;
use crate::{Result, output::write_atomically};
use ash::vk;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// Edited shaders pile up in a cache; past this size it starts afresh.
const MOST_BYTES: usize = 64 << 20;

pub(super) fn load(device: &Device) -> Result<vk::PipelineCache> {
    let file = read(device);
    let info = vk::PipelineCacheCreateInfo::default().initial_data(intact(&file).unwrap_or_default());
    // SAFETY: the data is empty, or exactly what this driver returned.
    Ok(unsafe { device.raw.create_pipeline_cache(&info, None)? })
}

/// A cache is only a convenience, so failing to save it is no error.
pub(super) fn save(device: &Device) -> Option<()> {
    // SAFETY: the cache is alive, and no other thread uses it any more.
    let data = unsafe { device.raw.get_pipeline_cache_data(device.pipeline_cache) }.ok()?;
    if intact(&read(device)).is_some_and(|saved| saved.len() == data.len()) {
        return Some(());
    }
    let path = path(device)?;
    std::fs::create_dir_all(path.parent()?).ok()?;
    write_atomically(&path, |file| file.write_all(&sealed(&data))).ok()
}

fn path(device: &Device) -> Option<PathBuf> {
    let it = &device.adapter.properties;
    let driver = checksum((it.vendor_id, it.device_id, it.driver_version, it.pipeline_cache_uuid));
    Some(dirs::cache_dir()?.join("snowcity").join(format!("pipelines-{driver:016x}.bin")))
}

fn read(device: &Device) -> Vec<u8> {
    path(device).and_then(|path| std::fs::read(path).ok()).unwrap_or_default()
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
    (data.len() <= MOST_BYTES && u64::from_le_bytes(*sum) == checksum(data)).then_some(data)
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
