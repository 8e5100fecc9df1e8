//! Jars and wars.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use purity_frontend::Skipped;
use purity_jvm::ClassFiles;
use zip::ZipArchive;

use crate::display_path;

const MEBIBYTE: u64 = 1 << 20;
pub(super) const MAX_CLASS_BYTES: u64 = 64 * MEBIBYTE;
/// For the classes and nested jars of one archive together.
const MAX_ARCHIVE_BYTES: u64 = 2048 * MEBIBYTE;

/// Spring Boot and servlet containers keep an application's own classes below one of these.
const APPLICATION_FOLDERS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];

type Zip = ZipArchive<Cursor<&'static [u8]>>;

pub(super) struct Archive {
    shown: String,
    zip: Zip,
    classes: Vec<Member>,
}

struct Member {
    name: String,
    index: usize,
    size: u64,
}

pub(super) struct Opened {
    pub classes: Archive,
    /// The jars inside it.
    pub nested: Vec<Result<Archive, Skipped>>,
}

/// A larger file is refused unread.
pub(super) fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(format!("it is larger than {} MiB", limit / MEBIBYTE));
    }
    std::fs::read(path).map_err(|error| error.to_string())
}

pub(super) fn open(path: &Path) -> Result<Opened, String> {
    let bytes = read_up_to(path, MAX_ARCHIVE_BYTES)?;
    let mut allowance = MAX_ARCHIVE_BYTES;
    let (classes, jars) = Archive::new(display_path(path), bytes, &mut allowance)?;
    let nested = jars.iter().map(|jar| {
        let shown = format!("{}!/{}", classes.shown, jar.name);
        let opened = classes.inflate(jar).and_then(|bytes| Archive::new(shown.clone(), bytes, &mut allowance));
        opened.map(|(archive, _)| archive).map_err(|reason| Skipped { file: shown, reason })
    });
    Ok(Opened { nested: nested.collect(), classes })
}

impl Archive {
    /// Also gives the jars inside it. What it says that it inflates to is taken from `allowance`.
    fn new(shown: String, bytes: Vec<u8>, allowance: &mut u64) -> Result<(Self, Vec<Member>), String> {
        let not_a_jar = |error: zip::result::ZipError| format!("not a valid jar: {error}");
        let zip = ZipArchive::new(Cursor::new(&*bytes.leak())).map_err(not_a_jar)?;
        let (mut classes, mut jars) = (Vec::new(), Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(not_a_jar)?;
            let member =
                Member { name: String::from_utf8_lossy(entry.name_raw()).into_owned(), index, size: entry.size() };
            let list = match member.name.rsplit('.').next() {
                Some("class") if !member.name.starts_with("__MACOSX/") => &mut classes,
                Some("jar") => &mut jars,
                _ => continue,
            };
            let too_large = || format!("it inflates to more than {} MiB", MAX_ARCHIVE_BYTES / MEBIBYTE);
            *allowance = allowance.checked_sub(member.size).ok_or_else(too_large)?;
            list.push(member);
        }
        let is_application = |member: &Member| APPLICATION_FOLDERS.iter().any(|folder| member.name.starts_with(folder));
        if classes.iter().any(is_application) {
            classes.retain(is_application);
        }
        Ok((Self { shown, zip, classes: newest_releases(classes) }, jars))
    }

    /// `zip` refuses an entry that is larger than it says.
    fn inflate(&self, member: &Member) -> Result<Vec<u8>, String> {
        let mut zip = self.zip.clone();
        let mut entry = zip.by_index(member.index).map_err(|error| error.to_string())?;
        let mut bytes = Vec::with_capacity(member.size.min(MEBIBYTE).try_into().unwrap_or_default());
        entry.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        Ok(bytes)
    }
}

/// The Java release that a file is for, and its path without that.
fn split_release(name: &str) -> (u32, &str) {
    let versioned = name.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/'));
    versioned.and_then(|(release, path)| Some((release.parse().ok()?, path))).unwrap_or((0, name))
}

/// Of the versions of a class in a multi-release jar, keeps the one for the newest Java.
fn newest_releases(mut classes: Vec<Member>) -> Vec<Member> {
    classes.sort_by_key(|member| split_release(&member.name).0);
    let newest: BTreeMap<_, _> =
        classes.into_iter().map(|member| (split_release(&member.name).1.to_owned(), member)).collect();
    newest.into_values().collect()
}

impl ClassFiles for Archive {
    fn count(&self) -> usize {
        self.classes.len()
    }

    fn location(&self, index: usize) -> String {
        format!("{}!/{}", self.shown, self.classes[index].name)
    }

    fn class_name(&self, index: usize) -> Option<String> {
        let (_, path) = split_release(&self.classes[index].name);
        let path = APPLICATION_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder)).unwrap_or(path);
        Some(path.strip_suffix(".class")?.replace('/', "."))
    }

    fn read(&self, index: usize) -> Result<Vec<u8>, String> {
        let member = &self.classes[index];
        if member.size > MAX_CLASS_BYTES {
            return Err(format!("it inflates to more than {} MiB", MAX_CLASS_BYTES / MEBIBYTE));
        }
        self.inflate(member)
    }
}
