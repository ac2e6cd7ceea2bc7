//! An Xvfb or a sway of its own, a program on it, and xdotool or swaymsg to use that program.

use image::RgbImage;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const SWAY_CONFIG: &str = "xwayland disable\ndefault_border none\noutput * resolution 320x240\n";
const NOBODY: u32 = 65534;

pub struct Desktop {
    server: Child,
    /// The variable by which a program finds the server, and its value.
    display: (&'static str, String),
    program: Option<Child>,
    window: String,
    /// The server's screen or sockets, and the program's standard error.
    own_files: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let own_files = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -noreset -nolisten tcp -nocursor -screen 0 1024x768x24 -fbdir".split(' '))
            .arg(own_files.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb must be installed");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self {
            server,
            display: ("DISPLAY", format!(":{}", number.trim())),
            program: None,
            window: String::new(),
            own_files,
        }
    }

    /// It has no pointer, no keyboard and no screen to capture.
    pub fn wayland() -> Self {
        let own_files = TempDir::new().unwrap();
        let folder = own_files.path();
        fs::write(folder.join("config"), SWAY_CONFIG).unwrap();
        let mut command = Command::new("sway");
        command.arg("--config").arg(folder.join("config")).current_dir(folder);
        command.env("XDG_RUNTIME_DIR", folder).env("HOME", folder).env("SWAYSOCK", folder.join("commands"));
        command.env("WLR_BACKENDS", "headless").env("WLR_RENDERER", "pixman").env_remove("LD_LIBRARY_PATH");
        // sway refuses to run as root.
        if folder.metadata().unwrap().uid() == 0 {
            for path in [folder, &folder.join("config")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            command.uid(NOBODY).gid(NOBODY);
        }
        let log = File::create(folder.join("log")).unwrap();
        let server = command.stderr(log).spawn().expect("sway must be installed");
        let display = ("WAYLAND_DISPLAY", folder.join("wayland-1").display().to_string());
        let mut desktop = Self { server, display, program: None, window: String::new(), own_files };
        desktop.poll("sway", |it| {
            assert!(it.server.try_wait().unwrap().is_none(), "sway has ended:\n{}", it.log());
            it.swaymsg("-t get_outputs").contains("HEADLESS")
        });
        // The program gets a log of its own.
        fs::remove_file(desktop.log_path()).unwrap();
        desktop
    }

    pub fn swaymsg(&self, arguments: &str) -> String {
        let mut command = Command::new("swaymsg");
        command.arg("--socket").arg(self.own_files.path().join("commands")).args(arguments.split(' '));
        String::from_utf8(command.output().expect("swaymsg must be installed").stdout).unwrap()
    }

    pub fn start(&mut self, command: &mut Command) {
        let log = File::create(self.log_path()).unwrap();
        let command =
            command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env(self.display.0, &self.display.1);
        self.program = Some(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    }

    /// Without a window manager, a window is at the screen's corner and nobody gives it the keyboard.
    pub fn focus(&mut self, title: &str) {
        let search = |it: &Self| it.xdotool(&format!("search --onlyvisible --name {title}"));
        self.until(title, |it| !search(it).is_empty());
        self.window = search(self);
        self.xdotool("windowfocus --sync WINDOW");
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        let mut command = Command::new("xdotool");
        let output = command.args(arguments.split(' ')).env("DISPLAY", &self.display.1).output();
        String::from_utf8(output.expect("xdotool must be installed").stdout).unwrap().trim().into()
    }

    /// The top left corner of the screen, which Xvfb keeps in an XWD file.
    pub fn capture(&self, [width, height]: [u32; 2]) -> RgbImage {
        let file = fs::read(self.own_files.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]);
        let (first_pixel, bytes_per_row) = (field(0) + 12 * field(19), field(12));
        RgbImage::from_fn(width, height, |x, y| {
            let at = (first_pixel + y * bytes_per_row + x * 4) as usize;
            [file[at + 2], file[at + 1], file[at]].into()
        })
    }

    #[track_caller]
    pub fn until_pixel(&mut self, [x, y]: [u32; 2], color: [u8; 3]) {
        self.until(&format!("{color:?} at {x}, {y}"), |it| it.capture([x + 1, y + 1])[(x, y)].0 == color);
    }

    #[track_caller]
    pub fn until_logged(&mut self, words: &str) {
        self.until(words, |it| it.log().contains(words));
    }

    /// Polls while the program runs.
    #[track_caller]
    pub fn until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        self.poll(what, |it| {
            let has_exited = it.status().is_some();
            let is_done = is_done(it);
            assert!(is_done || !has_exited, "the program ended before {what}:\n{}", it.log());
            is_done
        });
    }

    #[track_caller]
    pub fn expect_exit(&mut self, code: i32) {
        self.poll("the exit", |it| it.status().is_some());
        assert_eq!(self.status(), Some(Some(code)), "{}", self.log());
    }

    #[track_caller]
    fn poll(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed().as_secs() < 120, "gave up waiting for {what}:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn status(&mut self) -> Option<Option<i32>> {
        self.program.as_mut()?.try_wait().unwrap().map(|status| status.code())
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log_path()).unwrap()
    }

    fn log_path(&self) -> PathBuf {
        self.own_files.path().join("log")
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some(program) = &mut self.program {
            program.kill().and_then(|()| program.wait()).ok();
        }
        // Unlike `kill()`, this signal lets the server remove its socket.
        Command::new("sh").arg("-c").arg(format!("kill {}", self.server.id())).status().ok();
        self.server.wait().ok();
    }
}
