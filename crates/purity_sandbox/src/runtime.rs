//! The JavaScript half of this crate, compiled into the binary.

macro_rules! files {
    ($($path:literal)*) => {
        &[$((concat!($path, ".js"), include_str!(concat!("../runtime/", $path, ".js")))),*]
    };
}

/// Pairs of a path below `runtime/` and its text.
pub const FILES: &[(&str, &str)] = files! {
    "isolate/boot" "isolate/builtins" "isolate/clock" "isolate/ghosts" "isolate/guess" "isolate/inputs"
    "isolate/loader" "isolate/main" "isolate/random" "isolate/recipe" "isolate/registry" "isolate/samples"
    "isolate/subject" "isolate/trial" "isolate/world"
    "isolate/stand-ins/assert" "isolate/stand-ins/bytes" "isolate/stand-ins/clone" "isolate/stand-ins/events"
    "isolate/stand-ins/hash" "isolate/stand-ins/intl" "isolate/stand-ins/path" "isolate/stand-ins/url"
    "isolate/stand-ins/util"
    "observe/calls" "observe/platform" "observe/preload" "observe/project" "observe/results" "observe/sources"
    "watch/catalogue" "watch/frame" "watch/heap" "watch/intrinsics" "watch/monitor" "watch/show" "watch/state"
    "watch/trace"
};

pub fn text_of(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}
