//! Takes little-endian numbers and sections off the front of a file.

use super::failure::{Failure, Outcome};

pub struct Cursor<'a> {
    pub rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Outcome<&'a [u8]> {
        let left = self.rest.len();
        let taken = self.rest.split_off(..length);
        taken.ok_or_else(|| Failure::truncated(format!("a part needs {length} bytes, and {left} are left")))
    }

    pub fn u32(&mut self) -> Outcome<usize> {
        let bytes = self.take(size_of::<u32>())?;
        Ok(u32::from_le(bytemuck::pod_read_unaligned(bytes)) as usize)
    }

    pub fn u64(&mut self) -> Outcome<usize> {
        let bytes = self.take(size_of::<u64>())?;
        Ok(u64::from_le(bytemuck::pod_read_unaligned(bytes)).try_into().unwrap_or(usize::MAX))
    }
}
