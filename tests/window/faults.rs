//! Makes the driver of another program fail, by giving that `faulty_loader.c` as its Vulkan loader.

use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

const LOADER: &str = "libvulkan.so.1";
const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// The folder with the loader, and the files that steer it.
pub struct Faults(TempDir);

impl Faults {
    /// Nothing fails yet.
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let found = Command::new("cc").arg(format!("-print-file-name={LOADER}")).output();
        let real_loader = String::from_utf8(found.expect("a C compiler must be installed").stdout).unwrap();
        let mut compiler = Command::new("cc");
        compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/window/faulty_loader.c"));
        compiler.args(["-shared", "-fPIC", "-o"]).arg(folder.path().join(LOADER));
        compiler.arg(format!("-DFOLDER={:?}", folder.path()));
        compiler.arg(format!("-DREAL_LOADER={:?}", real_loader.trim()));
        assert!(compiler.status().unwrap().success());
        Self(folder)
    }

    pub fn apply_to<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let is_path_removed = command.get_envs().any(|change| change == (LIBRARY_PATH.as_ref(), None));
        let others = env::var_os(LIBRARY_PATH).filter(|_| !is_path_removed);
        let folders = [self.0.path().to_owned()].into_iter().chain(others.iter().flat_map(env::split_paths));
        command.env(LIBRARY_PATH, env::join_paths(folders).unwrap())
    }

    pub fn lose_device(&self) {
        self.set("lose-once", "");
    }

    pub fn lose_every_device(&self) {
        self.set("lose-always", "");
    }

    pub fn limit_memory(&self, mebibytes: u64) {
        self.set("memory", &(mebibytes << 20).to_string());
    }

    /// Frames only seem to take long.
    pub fn slow_down(&self) {
        self.set("slow", "");
    }

    pub fn submissions(&self) -> u64 {
        fs::metadata(self.0.path().join("submissions")).map_or(0, |tally| tally.len())
    }

    fn set(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}
