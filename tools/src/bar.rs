//! A progress bar on stderr, on a terminal only, for work that lasts over a second.

use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use pebble_meter::Progress;

const PATIENCE: Duration = Duration::from_secs(1);

pub struct Bar {
    bar: ProgressBar,
    created: Instant,
    shown: Once,
}

impl Default for Bar {
    fn default() -> Self {
        Self { bar: ProgressBar::hidden(), created: Instant::now(), shown: Once::new() }
    }
}

impl Bar {
    /// Prints a line to stdout without tearing the bar.
    pub fn print(&self, text: impl std::fmt::Display) {
        self.bar.suspend(|| crate::print(text));
    }

    pub fn print_error(&self, text: impl std::fmt::Display) {
        self.bar.suspend(|| crate::print_error(text));
    }
}

impl Progress for Bar {
    fn start(&self, stage: &str, total: u64) {
        self.bar.set_message(stage.to_owned());
        self.bar.set_length(total);
        self.bar.reset();
    }

    fn advance(&self, units: u64) {
        if self.created.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                let style =
                    ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len} {eta}");
                self.bar.set_style(style.expect("the template is well formed"));
                // indicatif draws nothing unless stderr is a terminal.
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
        self.bar.inc(units);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
