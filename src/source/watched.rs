//! Notices that what was read from disk is out of date.
//!
//! Each file is stamped just before it is read, and the stamps are compared later. Unlike the events of an
//! operating system, that leaves no gap between reading and watching, sees through every link on the way to a file,
//! and works on network drives.

use super::{FileLoader, Loader};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// The least time between two looks at the disk. An editor's save is several steps, and this much quiet ends it.
const INTERVAL: Duration = Duration::from_millis(50);
/// How long a change waits for quiet.
const PATIENCE: Duration = Duration::from_millis(500);
/// The coarsest clock of a file system. Two saves within one tick may have one stamp.
const TICK: Duration = Duration::from_secs(2);

/// A loader that reads from disk, and can tell later whether it would read anything else.
///
/// Clones share one record, so keep one and give another to the [`Frontend`](crate::Frontend). Start a new record
/// for each compilation.
///
/// ```
/// let files = naga_ts::WatchedFiles::new();
/// let path = "examples/shaders/histogram.shade.ts";
/// naga_ts::Frontend::new().with_loader(files.clone()).compile_file(path)?;
/// assert_eq!(files.found(), [std::path::Path::new(path)]);
/// assert!(!files.have_changed());
/// # Ok::<(), naga_ts::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct WatchedFiles(Arc<Mutex<Record>>);

#[derive(Debug, Default)]
struct Record {
    /// Those that were only looked for too.
    files: BTreeMap<PathBuf, Reading>,
    /// Where each path led.
    real_paths: BTreeMap<PathBuf, PathBuf>,
    last_look: Option<Instant>,
    stale_since: Option<Instant>,
}

type Read = fn(&Path) -> io::Result<Vec<u8>>;

#[derive(Debug)]
struct Reading {
    stamp: Option<Stamp>,
    read: Read,
    digest: Option<u64>,
    /// When it was read, until a second reading has shown that the stamp can be trusted.
    unconfirmed: Option<Instant>,
}

#[derive(Debug, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// What a copy that keeps its date still changes.
    #[cfg(unix)]
    node: (u64, i64, i64),
}

impl Stamp {
    /// `None` for all but a plain file, since reading a pipe again could block.
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(Self {
            length: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            node: (file.ino(), file.ctime(), file.ctime_nsec()),
        })
    }
}

fn digest(bytes: &io::Result<Vec<u8>>) -> Option<u64> {
    bytes.as_ref().ok().map(|bytes| BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes))
}

impl Reading {
    fn is_stale(&mut self, path: &Path) -> bool {
        Stamp::of(path) != self.stamp
            || self.stamp.is_some()
                && self.unconfirmed.take_if(|time| time.elapsed() > TICK).is_some()
                && digest(&(self.read)(path)) != self.digest
    }

    /// Whether it may be half written, or moved aside for its successor.
    fn is_being_saved(&self, path: &Path) -> bool {
        let folder = || path.with_file_name(".").metadata().ok().filter(|_| self.stamp.is_some());
        let age = path.metadata().ok().or_else(folder).and_then(|found| found.modified().ok()?.elapsed().ok());
        age.is_some_and(|age| age < INTERVAL)
    }
}

impl WatchedFiles {
    /// A record of nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file that is no source, such as a texture, and watches it too.
    pub fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_with(path, |path| std::fs::read(path))
    }

    /// The files that were read: the sources, and each `package.json` that led to one.
    pub fn found(&self) -> Vec<PathBuf> {
        self.record().files.iter().filter(|(_, file)| file.digest.is_some()).map(|(path, _)| path.clone()).collect()
    }

    /// The real path of each file that was read or looked for.
    pub fn sought(&self) -> Vec<PathBuf> {
        let record = self.record();
        record.files.keys().filter_map(|path| record.real_paths.get(path).cloned()).collect()
    }

    /// Whether a file has been written, replaced, deleted or created since it was read or looked for, or a link leads
    /// elsewhere. It looks at most every 50 ms, so it can be asked each frame, and holds back while a save goes on.
    pub fn have_changed(&self) -> bool {
        let Record { files, real_paths, last_look, stale_since } = &mut *self.record();
        if stale_since.is_none() && last_look.is_none_or(|time| time.elapsed() >= INTERVAL) {
            let is_stale = files.iter_mut().any(|(path, file)| file.is_stale(path))
                || real_paths.iter().any(|(path, real)| FileLoader::new().canonical(path) != *real);
            (*last_look, *stale_since) = (Some(Instant::now()), is_stale.then(Instant::now));
        }
        stale_since.is_some_and(|time| {
            time.elapsed() >= PATIENCE || !files.iter().any(|(path, file)| file.is_being_saved(path))
        })
    }

    /// Blocks until [`have_changed`](Self::have_changed).
    pub fn wait(&self) {
        while !self.have_changed() {
            std::thread::sleep(INTERVAL);
        }
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let (real, record) = (FileLoader::new().canonical(path), &mut *self.record());
        if *record.real_paths.entry(path.to_owned()).or_insert_with(|| real.clone()) != real {
            record.stale_since.get_or_insert_with(Instant::now);
        }
        real
    }

    fn read_with(&self, path: &Path, read: Read) -> io::Result<Vec<u8>> {
        self.real_path(path);
        let stamp = Stamp::of(path);
        let bytes = read(path);
        let reading = Reading { stamp, read, digest: digest(&bytes), unconfirmed: Some(Instant::now()) };
        self.record().files.entry(path.to_owned()).or_insert(reading);
        bytes
    }
}

impl Loader for WatchedFiles {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        let bytes = self.read_with(path, |path| FileLoader::new().read(path).map(String::into_bytes))?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        self.real_path(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_that_keeps_the_stamp_is_found_by_its_contents() {
        let (file, files) = (tempfile::NamedTempFile::new().unwrap(), WatchedFiles::new());
        files.read_bytes(file.path()).unwrap();
        std::fs::write(file.path(), "saved").unwrap();
        let mut record = files.record();
        let reading = record.files.get_mut(file.path()).unwrap();
        (reading.stamp, reading.unconfirmed) = (Stamp::of(file.path()), Instant::now().checked_sub(2 * TICK));
        assert!(reading.is_stale(file.path()));
    }
}
