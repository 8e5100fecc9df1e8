use anyhow::Result;

use crate::{Found, Options};

pub(crate) fn load(_options: &Options) -> Result<Found> {
    Ok(Found::Nothing)
}
