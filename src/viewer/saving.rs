//! Saves from the window. An existing file gets only what was changed there.

use super::document::Document;
use super::files;
use super::state::State;
use crate::scene::Shape;
use crate::settings::Setting;
use crate::{Camera, Result, Scene, Settings};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

impl State {
    /// Saves what was changed in the window: settings, keyframes, shapes, and the view if it was moved.
    pub fn save(&mut self) {
        if self.document.is_some() {
            let path = PathBuf::from(self.save_path.trim());
            let saved = self.save_to(&path);
            self.report_saved(saved.map(|()| path));
        }
    }

    /// For a window that must end. It saves what was changed to a new file, and says where.
    pub fn rescue(&mut self) {
        self.finish_sketch();
        let save_path = PathBuf::from(self.save_path.trim());
        let has_settings = self.document.is_some() && self.baselines.has_unsaved(&save_path, &self.settings);
        if !has_settings && !self.has_unsaved_drawing() {
            return;
        }
        for path in files::rescue_files_for(&save_path) {
            match self.save_to(&path) {
                Ok(()) => return tracing::warn!("your unsaved work is in {}", path.display()),
                Err(error) => tracing::warn!("cannot keep your unsaved work: {error}"),
            }
        }
    }

    fn save_to(&mut self, path: &Path) -> Result<()> {
        let Some(document) = &self.document else { return Ok(()) };
        // A new file opens as the window shows it, also from a free camera that nobody has moved.
        let is_free = self.followed.as_ref().is_none_or(|camera| camera.name.is_empty());
        let saves_view = self.is_steered || (is_free && !path.exists());
        let view = saves_view.then(|| Camera { name: String::new(), ..self.rig.camera.clone() });
        self.baselines.save(path, document, &self.settings, &self.shapes, view)
    }
}

/// What a file need not be told again.
#[derive(Clone, Default)]
struct Baseline {
    settings: Settings,
    view: Option<Camera>,
}

/// Where the window's changes are counted from, for each file that it may save to.
#[derive(Default)]
pub(super) struct Baselines {
    /// The scene as it was loaded, overrides included. It serves files that have not been saved to.
    loaded: Baseline,
    /// The window's state when it last saved each file.
    saved: HashMap<PathBuf, Baseline>,
}

impl Baselines {
    pub fn new(loaded: &Settings) -> Self {
        Self { loaded: Baseline { settings: loaded.clone(), view: None }, saved: HashMap::new() }
    }

    /// Takes note that a reload has turned `old` into `new`. Of that, only `typed` was done in the window.
    pub fn follow_reload(&mut self, old: &Settings, new: &Settings, typed: &[&Setting]) {
        for baseline in self.saved.values_mut().chain([&mut self.loaded]) {
            let mut merged = baseline.settings.merged(old, new);
            copy_values(typed, &baseline.settings, &mut merged);
            baseline.settings = merged;
        }
    }

    /// Whether saving to `path` would write any of `settings`.
    pub fn has_unsaved(&self, path: &Path, settings: &Settings) -> bool {
        self.saved.get(path).unwrap_or(&self.loaded).settings != *settings
    }

    /// Saves `settings` and `shapes`, and `view` as the camera `saved`. The document's recipe keeps track of shapes.
    pub fn save(
        &mut self,
        path: &Path,
        document: &Document,
        settings: &Settings,
        shapes: &[Shape],
        view: Option<Camera>,
    ) -> Result<()> {
        let baseline = self.saved.get(path).unwrap_or(&self.loaded);
        let camera = view.as_ref().filter(|_| view != baseline.view || !path.exists());
        let recipe = document.outline.recipe.clone();
        let edited = Scene { settings: settings.clone(), recipe, ..Scene::default() };
        edited.save_changes(path, Some(&baseline.settings), shapes, camera, document.center())?;

        let view = view.or_else(|| baseline.view.clone());
        self.saved.insert(path.into(), Baseline { settings: edited.settings, view });
        Ok(())
    }
}

/// Gives these settings the own values that they have in `from`.
pub(super) fn copy_values(settings: &[&Setting], from: &Settings, to: &mut Settings) {
    for setting in settings {
        // The value was checked when it was loaded.
        setting.set(to, setting.get(from)).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    const SCENE: &str = "[snow]\ndepth = 0.1\nmelt = 0.2\n\n[[keyframe]]\ntime = 5\nsnow.depth = 1 # storm\n";

    /// What the window keeps of `scene.toml`.
    struct Window {
        folder: tempfile::TempDir,
        document: Document,
        settings: Settings,
        baselines: Baselines,
    }

    impl Window {
        fn open(sets: &[&str]) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("scene.toml");
            fs::write(&path, SCENE).unwrap();
            let sets: Vec<String> = sets.iter().map(|&set| set.into()).collect();
            let scene = Scene::load(Some(&path), &sets).unwrap();
            let baselines = Baselines::new(&scene.settings);
            Self { folder, document: Document::of(&scene, 1.0), settings: scene.settings, baselines }
        }

        fn path(&self) -> PathBuf {
            self.folder.path().join("scene.toml")
        }

        /// Returns the file's text.
        fn save(&mut self, view: Option<Camera>) -> String {
            self.baselines.save(&self.path(), &self.document, &self.settings, &[], view).unwrap();
            fs::read_to_string(self.path()).unwrap()
        }
    }

    #[test]
    fn what_an_editor_saved_stays_though_it_was_never_loaded() {
        let mut window = Window::open(&[]);
        let edited = SCENE.replace("0.1", "0.9") + "\n[[keyframe]]\ntime = 9\nsnow.depth = 2\n";
        fs::write(window.path(), &edited).unwrap();
        assert_eq!(window.save(None), edited);

        window.settings.snow.melt = 0.7;
        window.settings.keyframes.add("snow.depth", 5.0, 1.5).unwrap();
        let expected = edited.replace("0.2", "0.7").replace("1 # storm", "1.5 # storm");
        assert_eq!(window.save(None), expected);

        window.settings.keyframes.remove("snow.depth");
        assert_eq!(window.save(None), expected.replace("snow.depth = 1.5 # storm\n", ""));
    }

    #[test]
    fn overrides_are_not_written_and_their_keyframes_stay() {
        let mut window =
            Window::open(&["snow.depth=2", "camera.top.eye=[0,9,0]", "camera.top.target=[0,0,0]"]);
        assert_eq!(window.save(None), SCENE);
        window.settings.snow.depth = 0.5;
        assert_eq!(window.save(None), SCENE.replace("0.1", "0.5"));
    }

    #[test]
    fn a_change_is_written_once_and_so_is_its_undoing() {
        let mut window = Window::open(&[]);
        let view = Some(Camera::look_at([1.0, 2.0, 3.0], [0.0; 3]));
        window.settings.snow.melt = 0.7;
        assert!(window.save(view.clone()).contains("[camera.saved]"));
        window.settings.snow.melt = 0.2;
        assert!(window.save(view.clone()).contains("melt = 0.2"));

        let edited = SCENE.replace("0.2", "0.4");
        fs::write(window.path(), &edited).unwrap();
        assert_eq!(window.save(view), edited);
    }

    #[test]
    fn of_a_reload_only_what_was_typed_in_the_panel_is_a_change() {
        let mut window = Window::open(&[]);
        let image = window.folder.path().join("flakes.png");
        crate::Image::new(1, 1).save(&image).unwrap();
        let sets = [format!("snow.texture={}", image.display()), "snow.melt=1".into()];
        let reloaded = Scene::load(Some(&window.path()), &sets).unwrap().settings;
        window.baselines.follow_reload(
            &window.settings,
            &reloaded,
            &[Setting::named("snow.texture").unwrap()],
        );
        window.settings = reloaded;
        assert_eq!(window.save(None), SCENE.replace("0.2\n", "0.2\ntexture = \"flakes.png\"\n"));
    }

    #[test]
    fn an_environment_that_was_typed_is_saved_without_the_haze_that_followed_it() {
        let mut window = Window::open(&[]);
        let map = window.folder.path().join("sky.hdr");
        image::Rgb32FImage::new(2, 1).save(&map).unwrap();
        let sets = [format!("light.environment={}", map.display())];
        let reloaded = Scene::load(Some(&window.path()), &sets).unwrap().settings;
        let typed = [Setting::named("light.environment").unwrap()];
        window.baselines.follow_reload(&window.settings, &reloaded, &typed);
        window.settings = reloaded;
        assert_eq!(window.save(None), format!("{SCENE}\n[light]\nenvironment = \"sky.hdr\"\n"));

        window.settings.light.haze = 1.0;
        assert!(window.save(None).contains("haze = 1"));
    }
}
