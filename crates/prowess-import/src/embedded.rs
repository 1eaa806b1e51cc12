//! Files that a game has registered under a name, which content includes as `namespace:name`.

use super::MemoryFiles;

/// Whether an `include` names registered files. One letter before the colon is a drive.
pub fn is_embedded_name(path: &str) -> bool {
    let is_word = |part: &str| part.chars().all(|c| c.is_alphanumeric() || c == '_');
    path.split_once(':').is_some_and(|(space, name)| {
        space.len() > 1 && !name.is_empty() && is_word(space) && is_word(name)
    })
}

/// Puts the files in a folder called `name`, which is what diagnostics then show.
pub fn embedded_files(
    name: &str,
    files: impl IntoIterator<Item = (&'static str, &'static str)>,
) -> MemoryFiles {
    let mut folder = MemoryFiles::new();
    for (path, text) in files {
        folder.insert(format!("{name}/{path}"), text.as_bytes());
    }
    folder
}
