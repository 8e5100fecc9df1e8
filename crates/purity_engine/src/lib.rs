//! Summaries, the fixpoint, verdicts and their witnesses.
