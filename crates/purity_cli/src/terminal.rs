//! What users see during a run: warnings, and a progress bar if it takes long.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use purity_driver::Listener;
use purity_engine::{Analysis, Progress};

use crate::output;

const QUIET_FOR: Duration = Duration::from_millis(700);
const REDRAW_AFTER: Duration = Duration::from_millis(100);

pub struct Terminal;

impl Listener for Terminal {
    fn warning(&self, text: &str) {
        output::warning(text);
    }

    fn note(&self, text: &str) {
        output::note(text);
    }

    fn attend(&self, progress: &Progress, analyse: &dyn Fn() -> Analysis<'static>) -> Analysis<'static> {
        let read = || {
            let (done, total) = progress.read();
            (done.into(), total.into())
        };
        let analysis = with_bar("Analysing", read, analyse);
        if cfg!(debug_assertions)
            && let Ok(text) = std::env::var("PURITY_DUMP")
        {
            anstream::eprint!("{}", analysis.dump(&text));
        }
        analysis
    }
}

/// `read` gives how many functions are done, and how many there are.
pub fn with_bar<T>(activity: &str, read: impl Fn() -> (u64, u64) + Send, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropping the sender ends the bar.
        let (_working, finished) = channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {bar:40} {human_pos}/{human_len} functions");
            let bar = ProgressBar::no_length()
                .with_style(style.expect("the template is valid"))
                .with_message(activity.to_owned());
            let mut wait = QUIET_FOR;
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = read();
                bar.set_length(total.max(done));
                bar.set_position(done);
                wait = REDRAW_AFTER;
            }
            bar.finish_and_clear();
        });
        work()
    })
}
