//! A folder with a small scene, and the program that is run in it.

use crate::desktop::Desktop;
use crate::tile::tile;
use snowcity::glam::Vec3;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

pub const MIDDLE: [u32; 2] = [160, 120];
/// Under this light, `lambert` shows the albedo as it is.
pub const SCENE: &str = r#"# Mine.
[[model]]
file = "tile.glb"
[snow]
model = "none"
thickness = 0
[light]
ambient = [1, 1, 1]
sun_color = [0, 0, 0]
"#;

/// Holds `tile.toml` and its red `tile.glb`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(more: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        tile(Vec3::X).export(folder.path("tile.glb")).unwrap();
        folder.write("tile.toml", &format!("{SCENE}{more}"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Saves as Vim and many other editors do.
    pub fn write_by_renaming(&self, name: &str, text: &str) {
        self.write("new~", text);
        fs::rename(self.path("new~"), self.path(name)).unwrap();
    }

    pub fn snowcity(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_snowcity"));
        command.args(arguments.split(' ')).args(["--shading", "lambert", "--validate"]);
        command.current_dir(self.0.path()).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }
}

pub fn view(command: &mut Command) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.start(command);
    desktop.focus("tile.toml.*snowcity");
    desktop
}

pub fn close(mut desktop: Desktop) {
    desktop.xdotool("key Escape");
    desktop.expect_exit(0);
}
