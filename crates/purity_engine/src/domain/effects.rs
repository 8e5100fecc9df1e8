//! Sets of effects.

use std::ops::{BitOr, BitOrAssign};

use purity_ir::{Class, Mode};

/// Two bits for each class: whether it changes the world, and whether it observes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects(u64);

impl Effects {
    /// Sends by contract to a value that was not followed.
    pub const FORGETS: Self = Self(1 << 62);
    /// Makes a value that does not keep that contract.
    pub const BREAKS_CONTRACT: Self = Self(1 << 63);

    /// Part of the code was not followed, so there may be more effects.
    pub const CUT_SHORT: Self = Self(1 << 61);

    /// The machine's settings word an error that is thrown.
    pub const WORDS_ERROR: Self = Self(1 << 60);
    /// Something looks at an error that was thrown.
    pub const CATCHES: Self = Self(1 << 59);
    /// The marks that count only together with another.
    const HALVES: Self = Self(Self::FORGETS.0 | Self::BREAKS_CONTRACT.0 | Self::WORDS_ERROR.0 | Self::CATCHES.0);

    /// The lost trails are the last classes.
    const DEFINITE: Self = Self((1 << (2 * Class::DynamicCall as u32)) - 1);

    /// The marks that show this list to be incomplete, if any do.
    pub fn gaps(self) -> Self {
        let is_unsafe = self.meets(Self::FORGETS) && self.meets(Self::BREAKS_CONTRACT);
        Self(self.0 & (Self::CUT_SHORT.0 | if is_unsafe { Self::FORGETS.0 } else { 0 }))
    }

    /// The mark of an error's wording, if that may reach a result.
    pub fn caught_wording(self) -> Self {
        if self.meets(Self::CATCHES) { Self(self.0 & Self::WORDS_ERROR.0) } else { Self::default() }
    }

    pub fn is_complete(self) -> bool {
        self.gaps() == Self::default()
    }

    /// Whether there is a definite effect. A lost trail is none.
    pub fn is_impure(self) -> bool {
        self.0 & Self::DEFINITE.0 != 0
    }

    /// Whether there is an effect on files, the network or the like. Code that only builds values needs none.
    pub fn reaches_outside(self) -> bool {
        [Class::File, Class::Network, Class::Process, Class::CodeLoading]
            .into_iter()
            .any(|class| self.has(class, Mode::Both))
    }

    /// Whether a function with just these is pure.
    pub fn is_harmless(self) -> bool {
        self.is_complete() && self.0 & !Self::HALVES.0 == 0
    }

    pub fn of(class: Class, mode: Mode) -> Self {
        let bits = match mode {
            _ if class.is_lost_trail() => 0b11,
            Mode::Changes => 0b01,
            Mode::Observes => 0b10,
            Mode::Both => 0b11,
            Mode::Words => return Self::WORDS_ERROR,
        };
        Self(bits << (2 * class as u32))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has(self, class: Class, mode: Mode) -> bool {
        self.meets(Self::of(class, mode))
    }

    pub fn classes(self) -> impl Iterator<Item = Class> {
        Class::ALL.iter().copied().filter(move |&class| self.has(class, Mode::Both))
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
