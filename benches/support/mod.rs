//! What the benchmarks share.

/// The number on the command line, if there is one.
pub fn frames_argument() -> Option<u32> {
    std::env::args().skip(1).find_map(|argument| argument.parse().ok())
}

/// From 0 to 1, spread evenly over the numbers, and differently for each `purpose`.
pub fn scatter(number: u32, purpose: usize) -> f64 {
    const PRIMES: [f64; 5] = [2.0, 3.0, 5.0, 7.0, 11.0];
    (f64::from(number) * PRIMES[purpose].sqrt()).fract()
}
