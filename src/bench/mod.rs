//! Timed runs and their results.
