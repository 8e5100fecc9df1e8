//! Ctrl-C, where stopping on the spot would leave files behind.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// The exit status that shells give a program which Ctrl-C has ended.
pub const INTERRUPTED: u8 = 130;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on the first Ctrl-C is only noted. A second ends the process at once.
    pub fn defer() -> io::Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), has_come.clone())?;
        flag::register(SIGINT, has_come.clone())?;
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
