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

    /// The leaves that account for a class here. The two marks above, together, lose the trail.
    pub fn evidence(self, class: Class, mode: Mode) -> Self {
        let is_unsafe = class == Class::Unknown && self.meets(Self::FORGETS) && self.meets(Self::BREAKS_CONTRACT);
        if is_unsafe { Self::of(class, mode) | Self::FORGETS } else { Self::of(class, mode) }
    }

    pub fn of(class: Class, mode: Mode) -> Self {
        let bits = match mode {
            _ if class.is_lost_trail() => 0b11,
            Mode::Changes => 0b01,
            Mode::Observes => 0b10,
            Mode::Both => 0b11,
        };
        Self(bits << (2 * class as u32))
    }

    /// Every effect except these. Lost trails are not effects.
    pub fn all_but(excepted: &[(Class, Mode)]) -> Self {
        let all = Class::ALL
            .iter()
            .filter(|class| !class.is_lost_trail())
            .fold(0, |all, &class| all | Self::of(class, Mode::Both).0);
        Self(excepted.iter().fold(all, |rest, &(class, mode)| rest & !Self::of(class, mode).0))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has(self, class: Class, mode: Mode) -> bool {
        self.meets(self.evidence(class, mode))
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
