use std::cell::Cell;
use std::ops::Range;

const LONGEST_NAME: usize = 256;
/// How many candidates get their edit distance worked out, which is the slow part.
const SHORTLIST: usize = 64;
/// An edit distance takes about as long as ranking this many candidates.
const DISTANCE_COST: usize = 20;
/// What one load may spend on lists longer than the shortlist, in candidates ranked.
const SEARCH_BUDGET: usize = 200_000;

thread_local! {
    /// What is left of the budget, during a load. Every reader of names draws on it.
    static BUDGET: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs a load in which only the first mistakes get suggestions from long lists of names, so that
/// its time does not grow with the number of mistakes times the number of names.
pub fn with_search_budget<T>(load: impl FnOnce() -> T) -> T {
    let outer = BUDGET.replace(Some(SEARCH_BUDGET));
    let loaded = load();
    BUDGET.set(outer);
    loaded
}

/// The candidates that start and end most like `word`, or none if the budget is spent.
fn shortlist<'a>(word: &str, mut candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let first = Vec::from_iter(candidates.by_ref().take(SHORTLIST + 1));
    if first.len() <= SHORTLIST {
        return first;
    } else if BUDGET.get() == Some(0) {
        return Vec::new();
    }
    let unshared = |candidate: &'a str| {
        let is_same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
        let start = word.bytes().zip(candidate.bytes()).take_while(is_same).count();
        let end = word.bytes().rev().zip(candidate.bytes().rev()).take_while(is_same).count();
        let (shorter, longer) = (word.len().min(candidate.len()), word.len().max(candidate.len()));
        (longer - shorter.min(start + end), candidate)
    };
    let mut ranked = Vec::from_iter(first.into_iter().chain(candidates).map(unshared));
    let cost = ranked.len() + SHORTLIST * DISTANCE_COST;
    BUDGET.set(BUDGET.get().map(|left| left.saturating_sub(cost)));
    let (best, ..) = ranked.select_nth_unstable(SHORTLIST);
    best.iter().map(|&(_, candidate)| candidate).collect()
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.contains(super::index::PROBE) {
        super::index::offer(word, candidates);
        return None;
    }
    // Comparing takes time in proportion to the square of the length.
    if word.len() > LONGEST_NAME {
        return None;
    }
    let candidates = shortlist(word, candidates.into_iter());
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
pub struct SyntaxError {
    pub bytes: Range<usize>,
    pub message: String,
    pub suggestion: Option<String>,
    /// The name, if the mistake is that nothing has it.
    pub unknown_name: Option<String>,
}

impl SyntaxError {
    pub fn new(bytes: Range<usize>, message: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), suggestion: None, unknown_name: None }
    }

    pub fn unknown<'a>(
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
