//! A progress bar on stderr, on a terminal only, for work that lasts over a second.

use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use pebble_meter::Progress;

const PATIENCE: Duration = Duration::from_secs(1);

pub struct Bar {
    bar: ProgressBar,
    waiting: Once,
}

impl Default for Bar {
    fn default() -> Self {
        Self { bar: ProgressBar::hidden(), waiting: Once::new() }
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
        self.waiting.call_once(|| {
            let bar = self.bar.downgrade();
            std::thread::spawn(move || {
                std::thread::sleep(PATIENCE);
                let Some(bar) = bar.upgrade().filter(|bar| !bar.is_finished()) else { return };
                let style =
                    ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len} {eta}");
                bar.set_style(style.expect("the template is well formed"));
                // indicatif draws nothing unless stderr is a terminal.
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.tick();
            });
        });
    }

    fn advance(&self, units: u64) {
        self.bar.inc(units);
    }

    fn note(&self, what: &str) {
        self.bar.set_message(what.to_owned());
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
