//! `snowcity export`, and what `bake` shares with it.

use crate::args::SceneArgs;
use crate::output_file::{self, OutputFile};
use crate::terminal;
use snowcity::{Error, Result, Scene, SnowModel, output};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Example:
  snowcity export --buildings 100000 -o city.glb

The snow is left out. `snowcity bake` writes that.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    glb: GlbArgs,
}

/// A scene, and the `.glb` that is made of it.
#[derive(clap::Args)]
pub struct GlbArgs {
    /// The .glb file to write
    #[arg(short, long, value_name = "OUT.glb")]
    pub output: PathBuf,
    /// Let models embed files from this folder too, not only from their own and the scene file's; repeatable
    #[arg(long, value_name = "DIR")]
    allow_folder: Vec<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(Args { glb }: &Args) -> Result<()> {
    glb.check_output()?;
    let scene = glb.load()?;
    check_outside_files(&scene)?;
    scene.export(&glb.output)?;
    if scene.settings.snow.model != SnowModel::None {
        terminal::say("note", "export leaves the snow out; `snowcity bake --with-scene` writes it too");
    }
    Ok(())
}

impl GlbArgs {
    pub fn check_output(&self) -> Result<()> {
        output_file::check_extension(&self.output, &["glb"])?;
        output::check_writable(&self.output)
    }

    /// It also refuses an output that would replace a file of the scene, or of another kind.
    pub fn load(&self) -> Result<Scene> {
        let mut scene = self.scene.load()?;
        for folder in &self.allow_folder {
            scene.allow_folder(folder)?;
        }
        let file = OutputFile { path: self.output.clone(), kind: output::GLB };
        output_file::check_nothing_is_lost(&scene, [&file])?;
        Ok(scene)
    }
}

pub fn check_outside_files(scene: &Scene) -> Result<()> {
    let with_option =
        |error| Error::Input(format!("{error}; if you trust the model, add --allow-folder DIR"));
    scene.check_outside_files().map_err(with_option)
}
