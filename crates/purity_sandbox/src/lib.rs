//! Runs JavaScript functions and watches them.
