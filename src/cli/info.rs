//! `snowcity info`.

use crate::args::SceneArgs;
use crate::{tables, terminal};
use rayon::prelude::*;
use serde::Serialize;
use snowcity::output::printable;
use snowcity::scene::{Bounds, Mesh};
use snowcity::{Result, Scene};
use std::collections::BTreeSet;

const EXAMPLES: &str = "\
Examples:
  snowcity info helsinki.osm.pbf
  snowcity info tileset.json --json";

/// The text names no more materials or cameras than this. The JSON has them all.
const MAX_LISTED_NAMES: usize = 40;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneArgs,
}

/// What a scene holds. Meshes, instances, triangles and bounds leave out the ground that was added to it.
#[derive(Serialize)]
struct Info<'a> {
    meshes: usize,
    instances: u64,
    triangles: u64,
    buildings: Option<usize>,
    /// The lowest and the highest corner, in absolute coordinates.
    bounds: Option<[[f64; 3]; 2]>,
    /// Latitude and longitude.
    origin: Option<[f64; 2]>,
    images: usize,
    lamps: usize,
    zones: usize,
    tracks: usize,
    files: usize,
    materials: Vec<&'a str>,
    cameras: Vec<&'a str>,
    credits: &'a [String],
}

pub fn run(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let info = Info::of(&scene);
    terminal::print(|out| {
        if args.json {
            serde_json::to_writer_pretty(&mut *out, &info)?;
            return writeln!(out);
        }
        info.rows().iter().try_for_each(|(name, value)| writeln!(out, "{name:<11}{}", printable(value)))
    })
}

impl<'a> Info<'a> {
    fn of(scene: &'a Scene) -> Self {
        let surroundings = &scene.place.surroundings;
        let triangle_counts: Vec<usize> = scene.meshes.iter().map(Mesh::triangle_count).collect();
        let mesh_bounds: Vec<Bounds> = scene.meshes.par_iter().map(Mesh::bounds).collect();
        let mut instances = 0;
        let mut triangles = 0;
        let mut bounds = Bounds::EMPTY;
        for instance in scene.instances.iter().filter(|it| surroundings.binary_search(&it.mesh).is_err()) {
            let mesh = instance.mesh as usize;
            instances += 1;
            triangles += triangle_counts[mesh] as u64;
            bounds = bounds.union(mesh_bounds[mesh].transformed(&instance.scene_from_mesh));
        }

        let corners = [bounds.min, bounds.max].map(|corner| (scene.origin + corner.as_dvec3()).to_array());
        let names = scene.materials.iter().map(|material| material.name.as_str());
        let materials: BTreeSet<&str> = names.filter(|name| !name.is_empty()).collect();
        Self {
            meshes: scene.meshes.len() - surroundings.len(),
            instances,
            triangles,
            buildings: scene.place.buildings,
            bounds: (!bounds.is_empty()).then_some(corners),
            origin: scene.place.origin.map(|origin| [origin.latitude, origin.longitude]),
            images: scene.images.len(),
            lamps: scene.lamps.len(),
            zones: scene.zones.len(),
            tracks: scene.tracks.len(),
            files: scene.sources.len(),
            materials: materials.into_iter().collect(),
            cameras: scene.cameras.iter().map(|camera| camera.name.as_str()).collect(),
            credits: &scene.place.credits,
        }
    }

    /// A name and a value for each line of the text. What the scene lacks has no line.
    fn rows(&self) -> Vec<(&'static str, String)> {
        let count = |count: usize| (count > 0).then(|| tables::count(count as u64));
        let span = |axis: usize| {
            let [from, to] = self.bounds?.map(|corner| corner[axis]);
            Some(format!("{from:.1} to {to:.1}, {:.1} m", to - from))
        };
        let rows = [
            ("buildings", self.buildings.map(|count| tables::count(count as u64))),
            ("triangles", Some(tables::count(self.triangles))),
            ("instances", Some(tables::count(self.instances))),
            ("meshes", count(self.meshes)),
            ("images", count(self.images)),
            ("lamps", count(self.lamps)),
            ("zones", count(self.zones)),
            ("tracks", count(self.tracks)),
            ("files", count(self.files)),
            ("origin", self.origin.map(|[latitude, longitude]| format!("{latitude:.6}, {longitude:.6}"))),
            ("x", span(0)),
            ("y", span(1)),
            ("z", span(2)),
            ("materials", listed(&self.materials)),
            ("cameras", listed(&self.cameras)),
        ];
        let credits = self.credits.iter().map(|credit| ("credit", credit.clone()));
        rows.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(credits).collect()
    }
}

fn listed(names: &[&str]) -> Option<String> {
    match names.split_at(names.len().min(MAX_LISTED_NAMES)) {
        ([], _) => None,
        (all, []) => Some(all.join(", ")),
        (first, others) => Some(format!("{} and {} more", first.join(", "), others.len())),
    }
}
