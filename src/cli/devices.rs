//! `snowcity devices`.

use crate::{tables, terminal};
use snowcity::{DeviceInfo, DeviceKind, Error, Result};

const COLUMNS: [&str; 5] = ["index", "name", "kind", "driver", "status"];

pub fn run() -> Result<()> {
    let devices = snowcity::devices()?;
    let table = tables::table(COLUMNS, devices.iter().map(row), COLUMNS.len());
    terminal::print(|out| out.write_all(table.as_bytes()))?;
    if devices.iter().all(|device| device.unusable.is_some()) {
        return Err(Error::Device("no usable Vulkan device was found".into()));
    }
    Ok(())
}

fn row(device: &DeviceInfo) -> Vec<String> {
    let kind = match device.kind {
        DeviceKind::Discrete => "discrete GPU",
        DeviceKind::Integrated => "integrated GPU",
        DeviceKind::Software => "software",
        DeviceKind::Other => "other",
    };
    let status = match &device.unusable {
        Some(why) => format!("unusable: {why}"),
        None => "usable".into(),
    };
    vec![device.index.to_string(), device.name.clone(), kind.into(), device.driver.clone(), status]
}
