//! The descriptions of keys, and which of them fits a place in a file.
//!
//! A line is `path: text`, and a line that is indented further carries on the path above it. A path
//! fits every place whose own path ends with it. Its parts are set apart by dots, and each may be
//! several words between bars. A word that ends in `*` stands for all that start like it.

pub(super) struct Glossary {
    entries: Vec<(Vec<&'static str>, &'static str)>,
}

impl Glossary {
    pub(super) fn new(sources: &[&'static str]) -> Self {
        let mut entries = Vec::new();
        for source in sources {
            let mut outer: Vec<(usize, &str)> = Vec::new();
            for line in source.lines() {
                let Some((path, text)) = line.split_once(':') else { continue };
                let indent = path.len() - path.trim_start().len();
                outer.retain(|&(own, _)| own < indent);
                outer.push((indent, path.trim()));
                if !text.trim().is_empty() {
                    let parts = outer.iter().flat_map(|(_, path)| path.split('.'));
                    entries.push((parts.collect(), text.trim()));
                }
            }
        }
        Self { entries }
    }

    /// The longest path that fits wins, and then the latest.
    pub(super) fn find(&self, place: &str) -> Option<&'static str> {
        let fits = |(part, key): (&&str, &str)| {
            part.split('|').any(|word| match word.strip_suffix('*') {
                Some(start) => key.starts_with(start),
                None => key == word,
            })
        };
        let keys = Vec::from_iter(place.rsplit('.'));
        let fitting = self.entries.iter().filter(|(path, _)| {
            path.len() <= keys.len() && path.iter().rev().zip(keys.iter().copied()).all(fits)
        });
        fitting.max_by_key(|(path, _)| path.len()).map(|&(_, text)| text)
    }
}
