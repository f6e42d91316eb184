//! Times the lab's tools beside their naive versions, for `measure.py`: `lab_speed PAIR.ll SOURCE.ll`.

#[path = "../../tests/properties/naive.rs"]
mod naive;

use std::path::Path;
use std::time::Instant;

use pebble_lab::check as lab;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1000.0)
}

fn main() -> anyhow::Result<()> {
    let files: Vec<String> = std::env::args().skip(1).collect();
    let read = |index: usize| {
        pebble_lift::read(Path::new(&files[index]), |_| true).map(|module| module.functions)
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;

    let pair = read(0)?;
    let (by_lanes, lanes) = timed(|| lab::check(&pair[0], &pair[1], &()));
    let (by_scalars, scalar) = timed(|| naive::check(&pair[0], &pair[1]));
    anyhow::ensure!(by_lanes? == by_scalars, "the checkers disagree");

    let source = read(1)?.remove(0);
    let (found, search) = timed(|| pebble_lab::superopt::superoptimize(&source, 3, &()));
    let (length, naive) = timed(|| naive::shortest_length(&source, 3));
    anyhow::ensure!(
        found?.shortest.map(|answer| answer.instructions.len()) == length,
        "the searches disagree"
    );
    println!(
        "{}",
        serde_json::json!({ "lanes": lanes, "scalar": scalar, "search": search, "naive": naive })
    );
    Ok(())
}
