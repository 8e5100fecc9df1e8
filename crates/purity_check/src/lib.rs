//! Holds claims against verdicts.
