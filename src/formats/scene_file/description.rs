//! What a scene file says, checked key by key.

use super::cameras::CameraEdits;
use super::date::{DATE, Date, SUN};
use super::field::Field;
use super::lamps::read_lamps;
use super::materials::MaterialEdit;
use super::place::{PlaceTable, Terrain};
use super::placements::UpAxis;
use super::shapes::Shapes;
use super::source::Source;
use crate::Result;
use crate::scene::{Lamp, MAX_BUILDINGS};
use crate::settings::{Ease, Kind, SETTINGS, Setting, Settings};
use glam::DVec3;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const TABLES: [&str; 12] = [
    "model", "city", "place", "terrain", "snow", "light", "material", "camera", "keyframe", "zone", "track",
    "lamp",
];
/// The range of a model's `scale`.
const SCALES: RangeInclusive<f64> = 1e-9..=1e9;

/// A scene file and its overrides, with no model loaded yet.
#[derive(Default)]
pub struct Description {
    pub file: Option<PathBuf>,
    pub models: Vec<Model>,
    pub city: Option<City>,
    pub place: PlaceTable,
    pub terrain: Option<Terrain>,
    pub settings: Settings,
    /// `None` leaves the haze to follow the environment.
    pub given_haze: Option<f32>,
    /// `None` leaves the sun to `light.sun`.
    pub date: Option<Date>,
    pub materials: Vec<MaterialEdit>,
    pub cameras: CameraEdits,
    pub shapes: Shapes,
    pub lamps: Vec<Lamp>,
}

/// A `[[model]]` table.
pub struct Model {
    pub file: PathBuf,
    pub instances: Option<PathBuf>,
    /// What the table in `instances` is said to have for its height.
    pub instances_up: Option<UpAxis>,
    pub scale: f64,
    pub up: DVec3,
}

impl Default for Model {
    fn default() -> Self {
        Self { file: PathBuf::new(), instances: None, instances_up: None, scale: 1.0, up: DVec3::Y }
    }
}

/// The `[city]` table.
pub struct City {
    pub buildings: usize,
    pub seed: u64,
    pub kit: Vec<PathBuf>,
}

impl Default for City {
    fn default() -> Self {
        Self { buildings: 10_000, seed: 1, kit: Vec::new() }
    }
}

impl Description {
    /// Reads `text` as the scene file at `path`.
    pub fn of_file(path: &Path, text: &str) -> Result<Self> {
        let mut description = Self { file: Some(path.into()), ..Self::default() };
        description.read(&Source::file(path, text)?)?;
        Ok(description)
    }

    pub fn read_argument(&mut self, text: &str) -> Result<()> {
        self.read(&Source::argument(text)?)
    }

    fn read(&mut self, source: &Source) -> Result<()> {
        for field in Field::root(source).fields()? {
            match field.name {
                "model" => self.read_models(&field)?,
                "city" => self.city.get_or_insert_default().read(&field)?,
                "place" => self.place.read(&field)?,
                "terrain" => self.terrain = Terrain::read(&field)?,
                "snow" | "light" => self.read_settings(&field)?,
                "material" => {
                    for material in field.fields()? {
                        self.materials.extend(MaterialEdit::read(&material)?);
                    }
                }
                "camera" => self.cameras.read(&field)?,
                "keyframe" | "zone" | "track" | "lamp" if field.is_argument() => {
                    return Err(field.error(format!("{}s go in a scene file", field.name)));
                }
                "zone" => self.shapes.read_zones(&field)?,
                "track" => self.shapes.read_tracks(&field)?,
                "lamp" => self.lamps = read_lamps(&field)?,
                "keyframe" => field.tables().iter().try_for_each(|keyframe| self.read_keyframe(keyframe))?,
                _ => {
                    // A setting without its table, such as `depth`, is nearest to itself.
                    let stray = SETTINGS.iter().find(|setting| setting.name == field.name);
                    return Err(field.unknown(stray.map_or(TABLES.into(), |setting| vec![setting.key])));
                }
            }
        }
        Ok(())
    }

    fn read_models(&mut self, list: &Field) -> Result<()> {
        if list.is_argument() {
            if self.models.is_empty() {
                return Err(list.error("the scene has no model to change"));
            }
            return self.models.iter_mut().try_for_each(|model| model.read(list));
        }
        for table in list.tables() {
            let mut model = Model::default();
            model.read(&table)?;
            if model.file.as_os_str().is_empty() {
                return Err(table.error("this model has no `file`"));
            }
            self.models.push(model);
        }
        Ok(())
    }

    fn read_settings(&mut self, group: &Field) -> Result<()> {
        // The date comes first, so that a sun beside it wins.
        let (dates, fields): (Vec<_>, Vec<_>) = group.fields()?.into_iter().partition(|it| it.key == DATE);
        dates.iter().try_for_each(|field| self.read_date(field))?;
        for field in fields {
            let setting = setting_of(group, &field)?;
            if setting.key == SUN && self.date.take().is_some() && !field.is_argument() {
                tracing::warn!("{}: {SUN} is given, so {DATE} has no effect", field.place());
            }
            setting.set(&mut self.settings, field.value(setting.kind)?)?;
            if field.is_argument() {
                self.settings.keyframes.remove(setting.key);
            }
            if setting.is_haze() {
                self.given_haze = Some(self.settings.light.haze);
            }
        }
        let light = &mut self.settings.light;
        light.haze = self.given_haze.unwrap_or(light.default_haze());
        Ok(())
    }

    fn read_date(&mut self, field: &Field) -> Result<()> {
        self.date = Date::read(field)?;
        if field.is_argument() && self.date.is_some() {
            self.settings.keyframes.remove(SUN);
        }
        Ok(())
    }

    fn read_keyframe(&mut self, keyframe: &Field) -> Result<()> {
        const KEYS: [&str; 5] = ["time", "ease", "snow", "light", "camera"];
        let fields = keyframe.fields()?;
        if let Some(unknown) = fields.iter().find(|field| !KEYS.contains(&field.name)) {
            return Err(unknown.unknown(KEYS));
        }
        let time = fields.iter().find(|field| field.name == "time");
        let time = time.ok_or_else(|| keyframe.error("this keyframe has no `time`"))?;
        let time = time.number_where("seconds, 0 or more", |time| time >= 0.0)?;
        let ease = fields.iter().find(|field| field.name == "ease");
        let ease = ease.map_or(Ok(Ease::Linear), read_ease)?;
        for group in &fields {
            match group.name {
                "time" | "ease" => {}
                "camera" => self.cameras.read_keyframe(group, time, ease)?,
                _ => group
                    .fields()?
                    .iter()
                    .try_for_each(|field| self.add_keyframe(group, field, time, ease))?,
            }
        }
        Ok(())
    }

    fn add_keyframe(&mut self, group: &Field, field: &Field, time: f64, ease: Ease) -> Result<()> {
        if field.name == "date" {
            return Err(field.error(format!("{DATE} cannot have keyframes; give them to {SUN}")));
        }
        let setting = setting_of(group, field)?;
        let keyframes = &mut self.settings.keyframes;
        if keyframes.ease(setting.key, time).is_some() {
            return Err(field.error(format!("{} has two keyframes at time {time}", setting.key)));
        }
        keyframes.add(setting.key, time, field.value(setting.kind)?).map_err(|error| field.error(error))?;
        keyframes.set_ease(setting.key, time, ease)
    }
}

fn read_ease(field: &Field) -> Result<Ease> {
    let ease = Ease::ALL.into_iter().find(|ease| Some(ease.name()) == field.text());
    ease.ok_or_else(|| field.must_be("\"linear\" or \"smooth\""))
}

fn setting_of(group: &Field, field: &Field) -> Result<&'static Setting> {
    let settings = SETTINGS.iter().filter(|setting| setting.group == group.name);
    let found = settings.clone().find(|setting| setting.name == field.name);
    let date = (group.name == "light").then_some("date");
    found.ok_or_else(|| field.unknown(settings.map(|setting| setting.name).chain(date)))
}

impl Model {
    fn read(&mut self, table: &Field) -> Result<()> {
        for field in table.fields()? {
            match field.name {
                "file" => self.file = field.path()?,
                "instances" => self.instances = Some(field.path()?),
                "instances_up" => self.instances_up = Some(read_up_axis(&field)?),
                "scale" => {
                    self.scale =
                        field.number_where("a number from 1e-9 to 1e9", |scale| SCALES.contains(&scale))?;
                }
                "up" => {
                    let up = field.numbers().and_then(|up| DVec3::from(up).try_normalize());
                    self.up = up.ok_or_else(|| field.must_be(Kind::Direction))?;
                }
                _ => return Err(field.unknown(["file", "instances", "instances_up", "scale", "up"])),
            }
        }
        Ok(())
    }
}

fn read_up_axis(field: &Field) -> Result<UpAxis> {
    match field.text() {
        Some("y" | "Y") => Ok(UpAxis::Y),
        Some("z" | "Z") => Ok(UpAxis::Z),
        _ => Err(field.must_be("\"y\" or \"z\"")),
    }
}

impl City {
    fn read(&mut self, table: &Field) -> Result<()> {
        for field in table.fields()? {
            match field.name {
                "buildings" => {
                    let count =
                        field.whole_number().filter(|count| (1..=MAX_BUILDINGS as u64).contains(count));
                    let expected = format!(
                        "a whole number from 1 to {MAX_BUILDINGS} (with trees and lamps, 32 million instances)"
                    );
                    self.buildings = count.ok_or_else(|| field.must_be(expected))? as usize;
                }
                "seed" => {
                    self.seed =
                        field.whole_number().ok_or_else(|| field.must_be("a whole number, 0 or more"))?;
                }
                "kit" => self.kit = kit_files(&field)?,
                _ => return Err(field.unknown(["buildings", "seed", "kit"])),
            }
        }
        Ok(())
    }
}

/// The files that a kit's patterns match, in the same order on every system.
fn kit_files(field: &Field) -> Result<Vec<PathBuf>> {
    let folder = PathBuf::from(glob::Pattern::escape(&field.folder().to_string_lossy()));
    let mut files = Vec::new();
    for pattern in field.relative_paths()? {
        let failed = |cause: &str| field.error(format!("city.kit: {pattern:?} {cause}"));
        let literal = field.folder().join(&pattern);
        if literal.is_file() {
            files.push(literal);
            continue;
        }
        let matches = glob::glob(&folder.join(&pattern).to_string_lossy());
        let matches = matches.map_err(|error| failed(&format!("is not a pattern: {}", error.msg)))?;
        let before = files.len();
        files.extend(matches.flatten().filter(|path| is_model(path)));
        if files.len() == before {
            return Err(failed("matches no .gltf or .glb file"));
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}

fn is_model(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("gltf") || extension.eq_ignore_ascii_case("glb")
}
