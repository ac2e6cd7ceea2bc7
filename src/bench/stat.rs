//! Summary statistics of a series of times.

use serde::{Deserialize, Serialize};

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
        let (&min, &max) = (sorted.first()?, sorted.last()?);
        let count = sorted.len() as f64;
        let percentile = |percent: f64| {
            let rank = percent / 100.0 * (count - 1.0);
            let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        };
        let mean = (sorted.iter().sum::<f64>() / count).max(min).min(max);
        let squares: f64 = sorted.iter().map(|sample| (sample - mean).powi(2)).sum();
        let stddev = (squares / (count - 1.0).max(1.0)).sqrt();
        Some(Self {
            mean,
            p50: percentile(50.0),
            p95: percentile(95.0),
            p99: percentile(99.0),
            min,
            max,
            stddev,
        })
    }

    /// How far the median of `frames` frames may be off by chance: half of a 95% interval.
    ///
    /// It needs only the percentiles, so it is the same for every result file.
    pub fn noise(&self, frames: u32) -> f64 {
        // Spikes on one side do not move a median, so the narrower side gives the width.
        let sigma = (self.p95 - self.p50).min(self.p50 - self.min).max(0.0) / 1.645;
        // Neighbouring frames share their disturbances: as with batch means, √n are independent.
        let independent = f64::from(frames.max(1)).sqrt();
        // A median's standard error is 1.253 times a mean's.
        1.96 * 1.253 * sigma / independent.sqrt()
    }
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
