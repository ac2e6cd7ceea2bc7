//! `snowcity devices`.

use crate::{tables, terminal};
use snowcity::{DeviceKind, Error, Result};

pub fn run() -> Result<()> {
    let devices = snowcity::devices()?;
    let rows = devices.iter().map(|device| {
        let kind = match device.kind {
            DeviceKind::Discrete => "discrete GPU",
            DeviceKind::Integrated => "integrated GPU",
            DeviceKind::Software => "software",
            DeviceKind::Other => "other",
        };
        let status = device.unusable.as_ref().map_or("usable".into(), |why| format!("unusable: {why}"));
        vec![device.index.to_string(), device.name.clone(), kind.into(), device.driver.clone(), status]
    });
    let table = tables::table(["index", "name", "kind", "driver", "status"], rows, 5);
    terminal::print(|out| out.write_all(table.as_bytes()))?;
    if devices.iter().all(|device| device.unusable.is_some()) {
        return Err(Error::Device("no usable Vulkan device was found".into()));
    }
    Ok(())
}
