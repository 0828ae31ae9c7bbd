//! How two things are timed against each other.

use std::time::{Duration, Instant};

/// Prints the best time of each, and their ratio. They take turns, so that noise hits both.
pub fn race<A, B>(name: &str, mut ours: impl FnMut() -> A, mut theirs: impl FnMut() -> B) {
    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let (start, mut best, mut rounds) = (Instant::now(), [Duration::MAX; 2], 0);
    while rounds < 5 || start.elapsed() < Duration::from_secs(3) {
        best = [
            best[0].min(time(&mut || drop(std::hint::black_box(ours())))),
            best[1].min(time(&mut || drop(std::hint::black_box(theirs())))),
        ];
        rounds += 1;
    }
    println!("{name:32} {:10.2?} {:10.2?} {:6.2}", best[0], best[1], best[0].div_duration_f64(best[1]));
}
