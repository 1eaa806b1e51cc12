use std::ops::Range;

const LONGEST_NAME: usize = 256;

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing takes time in proportion to the square of the length.
    if word.len() > LONGEST_NAME {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).clamp(2, 8);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = (word.len().abs_diff(candidate.len()) <= allowed)
            .then(|| strsim::osa_distance(&word, &candidate))
            .filter(|edits| *edits <= allowed);
        let is_part = word.len().min(candidate.len()) >= 3
            && (candidate.contains(&word) || word.contains(&candidate));
        edits.or(is_part.then_some(allowed + 1))
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// A mistake inside a formula or a condition.
#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub(crate) bytes: Range<usize>,
    pub(crate) message: String,
    pub(crate) suggestion: Option<String>,
    /// The name, if the mistake is that nothing has it.
    pub(crate) unknown_name: Option<String>,
}

impl SyntaxError {
    pub(crate) fn new(bytes: Range<usize>, message: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), suggestion: None, unknown_name: None }
    }

    pub(crate) fn unknown<'a>(
        bytes: Range<usize>,
        noun: &str,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let suggestion = nearest(name, candidates).map(String::from);
        let message = format!("unknown {noun} `{name}`");
        Self { bytes, message, suggestion, unknown_name: Some(name.into()) }
    }
}
