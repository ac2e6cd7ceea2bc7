//! The options that repeat a benchmark over city sizes and snow models.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use snowcity::SnowModel;
use snowcity::scene::MAX_INSTANCES;

const DEFAULT_CITIES: [u64; 4] = [1_000, 10_000, 100_000, 1_000_000];

#[derive(clap::Args)]
#[command(next_help_heading = "Sweep")]
pub struct Sweep {
    /// Time every snow model in cities of 1,000 to 1,000,000 buildings; the next two narrow it
    #[arg(long, conflicts_with = "buildings")]
    sweep: bool,
    /// Repeat the benchmark with these numbers of buildings
    #[arg(long, value_name = "N,N", value_delimiter = ',', conflicts_with = "buildings")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES as u64))]
    sweep_buildings: Vec<u64>,
    /// Repeat it with these snow models, and with `none` to show what snow costs
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = snow_model())]
    sweep_snow: Vec<SnowModel>,
}

fn snow_model() -> impl TypedValueParser<Value = SnowModel> {
    let named = |name: String| SnowModel::ALL.into_iter().find(|model| model.name() == name);
    let names = PossibleValuesParser::new(SnowModel::ALL.map(SnowModel::name));
    names.try_map(move |name| named(name).ok_or("no such model"))
}

impl Sweep {
    /// The smallest city, if sizes are swept, and the others in rising order.
    pub fn cities(&self) -> (Option<u64>, Vec<u64>) {
        let mut cities = self.sweep_buildings.clone();
        if self.sweep && cities.is_empty() {
            cities = DEFAULT_CITIES.into();
        }
        cities.sort_unstable();
        cities.dedup();
        let mut cities = cities.into_iter();
        (cities.next(), cities.collect())
    }

    /// The models to time. `None` is the scene's own.
    pub fn models(&self) -> Vec<Option<SnowModel>> {
        if !self.sweep && self.sweep_snow.is_empty() {
            return vec![None];
        }
        let wanted = |model: &SnowModel| {
            self.sweep_snow.is_empty() || *model == SnowModel::None || self.sweep_snow.contains(model)
        };
        SnowModel::ALL.into_iter().rev().filter(wanted).map(Some).collect()
    }
}
