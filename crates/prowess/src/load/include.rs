//! The `include` list of a TOML file.

use crate::Interpolation;
use crate::content::{FromContent, Reader, Spanned, Vocabulary};
use crate::source::{Node, Problem};

pub(crate) struct Include {
    pub(super) path: Spanned<String>,
    pub(super) interpolation: Option<Spanned<Interpolation>>,
}

impl FromContent for Include {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.name_or_table(node, "path", |keys| {
            let path: Option<Spanned<String>> = keys.required("path");
            let interpolation = keys.optional("interpolation");
            if path.as_ref()?.value.trim().is_empty() {
                keys.reject("path", "the path is empty");
                return None;
            }
            Some(Self { path: path?, interpolation })
        })
    }
}

pub(super) fn read(list: &Node, problems: &mut Vec<Problem>) -> Vec<Include> {
    let no_names = Vocabulary::default();
    let mut reader = Reader::new(&no_names);
    let includes = reader.under("include", |reader| reader.read(list));
    problems.extend(reader.problems.into_iter().map(Problem::hiding_anything));
    includes.unwrap_or_default()
}
