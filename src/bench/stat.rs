//! Summary statistics of a series of times.

use serde::{Deserialize, Serialize};
use std::time::Duration;

/// In a normal distribution, the 95th percentile is this many standard deviations above the median.
const Z_SCORE_OF_P95: f64 = 1.645;
/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z_SCORE_OF_95_PERCENT_INTERVAL: f64 = 1.96;
/// The standard error of a median, over that of a mean: the square root of π / 2.
const MEDIAN_ERROR_FACTOR: f64 = 1.253;

/// A series of times, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    /// The arithmetic mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The shortest.
    pub min: f64,
    /// The longest.
    pub max: f64,
    /// The sample standard deviation.
    #[serde(default)]
    pub stddev: f64,
}

impl Stat {
    /// Summarises `samples`, if there are any. Percentiles interpolate between ranks.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let min = *sorted.first()?;
        let max = *sorted.last()?;
        // Rounding could put the mean of equal samples outside their range.
        let mean = (sorted.iter().sum::<f64>() / sorted.len() as f64).max(min).min(max);
        Some(Self {
            mean,
            p50: percentile(&sorted, 50.0),
            p95: percentile(&sorted, 95.0),
            p99: percentile(&sorted, 99.0),
            min,
            max,
            stddev: standard_deviation(&sorted, mean),
        })
    }

    /// How far the median of `frames` frames may be off by chance: half of a 95% interval.
    ///
    /// It needs only the percentiles, so it is the same for every result file.
    pub fn noise(&self, frames: u32) -> f64 {
        // Spikes on one side do not move a median, so the narrower side gives the width.
        let spread = (self.p95 - self.p50).min(self.p50 - self.min).max(0.0);
        let sigma = spread / Z_SCORE_OF_P95;
        // Neighbouring frames share their disturbances: as with batch means, √n are independent.
        let independent_frames = f64::from(frames.max(1)).sqrt();
        let standard_error = MEDIAN_ERROR_FACTOR * sigma / independent_frames.sqrt();
        Z_SCORE_OF_95_PERCENT_INTERVAL * standard_error
    }
}

/// `sorted` is not empty.
fn percentile(sorted: &[f64], percent: f64) -> f64 {
    let rank = percent / 100.0 * (sorted.len() - 1) as f64;
    let below = sorted[rank.floor() as usize];
    let above = sorted[rank.ceil() as usize];
    below + (above - below) * rank.fract()
}

/// With Bessel's correction.
fn standard_deviation(samples: &[f64], mean: f64) -> f64 {
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    let degrees_of_freedom = samples.len().saturating_sub(1).max(1);
    (squares / degrees_of_freedom as f64).sqrt()
}

pub(super) fn milliseconds(duration: Duration) -> f64 {
    duration.div_duration_f64(Duration::from_millis(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_of_zero_to_a_hundred() {
        let stat = Stat::of((0..=100).rev().map(f64::from)).unwrap();
        assert_eq!(
            [stat.min, stat.mean, stat.p50, stat.p95, stat.p99, stat.max],
            [0., 50., 50., 95., 99., 100.]
        );
        assert!((stat.stddev - (101.0 * 102.0 / 12.0_f64).sqrt()).abs() < 1e-9);
    }

    #[test]
    fn short_series() {
        assert_eq!(Stat::of([]), None);
        assert_eq!(Stat::of([3.0]).map(|stat| (stat.p99, stat.stddev, stat.noise(1))), Some((3.0, 0.0, 0.0)));
        assert_eq!(Stat::of([1.0, 2.0, 4.0, 9.0]).unwrap().p50, 3.0);
    }

    #[test]
    fn noise_ignores_a_spike_and_falls_with_more_frames() {
        let calm = Stat::of([9.0, 10.0, 10.0, 11.0, 12.0]).unwrap();
        let spiked = Stat::of([9.0, 10.0, 10.0, 11.0, 500.0]).unwrap();
        assert_eq!(calm.noise(5), spiked.noise(5));
        assert!((calm.noise(1) - 1.493).abs() < 1e-3);
        assert!((calm.noise(16) * 2.0 - calm.noise(1)).abs() < 1e-12);
    }
}
