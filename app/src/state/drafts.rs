//! Keeps what an example, a file or a closed tab displaced within reach.

use std::hash::{DefaultHasher, Hash, Hasher};

use offload::examples::OPENING;
use offload::request::SourceFile;

use super::{Draft, Workspace};

/// Of earlier drafts, and of closed files.
const MOST: usize = 12;
/// Browsers store about 5 MB. The latest one is kept whatever its size.
const BYTES: usize = 512 << 10;

impl Draft {
    pub fn main_file(&self) -> &str {
        (self.filename.as_deref()).unwrap_or(self.language.main_file())
    }

    /// Of its text, which is what would be a loss.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.source.hash(&mut hasher);
        for file in &self.files {
            file.source.hash(&mut hasher);
        }
        hasher.finish()
    }

    fn size(&self) -> usize {
        self.source.len() + self.files.iter().map(|it| it.source.len()).sum::<usize>()
    }
}

impl Workspace {
    /// The draft is an example as it was fetched.
    pub fn note_example(&mut self) {
        self.example = self.draft.fingerprint();
    }

    pub fn shows_example(&self) -> bool {
        let draft = &self.draft;
        draft.fingerprint() == self.example
            || draft.source == OPENING.source && draft.files.is_empty()
    }

    /// Keeps the draft, unless its text is blank or an example's.
    pub fn set_draft_aside(&mut self) {
        let is_blank = self.draft.source.trim().is_empty() && self.draft.files.is_empty();
        if !is_blank && !self.shows_example() {
            keep(&mut self.earlier, self.draft.clone(), Draft::size);
        }
    }

    pub fn keep_closed(&mut self, file: SourceFile) {
        keep(&mut self.closed, file, |it| it.source.len());
    }
}

fn keep<T: PartialEq>(kept: &mut Vec<T>, latest: T, size: fn(&T) -> usize) {
    let mut bytes = 0;
    kept.retain(|known| {
        let stays = *known != latest && bytes + size(known) <= BYTES;
        bytes += if stays { size(known) } else { 0 };
        stays
    });
    kept.insert(0, latest);
    kept.truncate(MOST);
}
