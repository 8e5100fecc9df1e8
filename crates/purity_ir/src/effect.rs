//! What can keep a function from being pure.

use std::fmt;

macro_rules! classes {
    ($($variant:ident $name:literal $phrase:literal,)*) => {
        /// A kind of effect, or a way of losing the trail.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Class {
            $($variant,)*
        }

        impl Class {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The spelling in claims, models and JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Completes the sentence "This function...".
            pub fn phrase(self) -> &'static str {
                match self {
                    $(Self::$variant => $phrase,)*
                }
            }
        }
    };
}

classes! {
    Io "io" "performs I/O",
    File "file" "uses the file system",
    Network "network" "uses the network",
    System "system" "depends on its environment",
    Time "time" "depends on the clock",
    Random "random" "uses randomness",
    Process "process" "uses processes or threads",
    ProcessDictionary "process_dictionary" "uses the process dictionary",
    Message "message" "sends a message",
    MessageReceive "message_receive" "receives a message",
    Ets "ets" "uses an ETS table",
    PersistentTerm "persistent_term" "uses a persistent term",
    MutableState "mutable_state" "uses mutable state",
    CodeLoading "code_loading" "loads or inspects code",
    Port "port" "uses a port",
    Tracing "tracing" "uses tracing",
    Mutation "mutation" "mutates its input",
    DynamicCall "dynamic_call" "calls a computed name",
    HigherOrder "higher_order" "calls a function value that cannot be resolved",
    Unknown "unknown" "calls code that cannot be read",
}

impl Class {
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.name() == name)
    }

    /// Less for a class that says more about what a function is for.
    pub fn weight(self) -> u8 {
        match self {
            Self::Network => 0,
            Self::File | Self::Port => 1,
            Self::Io => 2,
            Self::Time | Self::Random => 3,
            Self::Message | Self::MessageReceive | Self::Ets | Self::Mutation | Self::MutableState => 4,
            Self::Process | Self::ProcessDictionary | Self::PersistentTerm | Self::System | Self::Tracing => 5,
            Self::CodeLoading | Self::DynamicCall | Self::HigherOrder | Self::Unknown => 6,
        }
    }

    pub fn is_lost_trail(self) -> bool {
        matches!(self, Self::DynamicCall | Self::HigherOrder | Self::Unknown)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Changing the world rules out "side-effect-free"; observing it rules out "deterministic".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Changes,
    Observes,
    Both,
    /// It observes the machine's settings only to word an error that must be thrown. That counts where errors are caught.
    Words,
}
