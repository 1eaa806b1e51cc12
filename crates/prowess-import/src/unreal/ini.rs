//! Tags and redirects in Unreal's configuration files.

use super::{Comment, Source};
use crate::document::{Document, Kind};
use crate::table::trim;
use prowess_base::source::{Entry, Node, Problem, Span, Value, nearest};

const SECTIONS: [&str; 2] =
    ["/Script/GameplayTags.GameplayTagsSettings", "/Script/GameplayTags.GameplayTagsList"];

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Tag,
    Redirect,
    Asset,
    OtherFile,
}

const SETTINGS: [(&str, Setting); 5] = [
    ("GameplayTagList", Setting::Tag),
    ("RestrictedGameplayTagList", Setting::Tag),
    ("GameplayTagRedirects", Setting::Redirect),
    ("GameplayTagTableList", Setting::Asset),
    ("RestrictedConfigFiles", Setting::OtherFile),
];

pub(crate) fn is_ini(text: &str) -> bool {
    text.lines().map(trim).any(|line| {
        let starts_with = |word: &str| {
            let line = line.trim_start_matches(['+', '[', ' ']);
            line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        starts_with("/Script/") || starts_with("GameplayTagList=")
    })
}

pub(crate) fn read(source: &mut Source<'_>) -> Document {
    let lines = source.text.lines().map(trim);
    let problems_before = source.problems.len();
    let (tags, redirects, comments) = Default::default();
    let mut ini = Ini { source, section: None, tags, redirects, comments };
    let mut has_tag_section = false;
    for line in lines.filter(|line| !line.is_empty()) {
        match line.strip_prefix('[') {
            Some(heading) => ini.section = heading.split(']').next().map(trim),
            None if is_comment(line) => ini.read_comment(line),
            None => ini.read_line(line),
        }
        has_tag_section |= ini.is_in_tag_section();
    }
    let start = ini.source.span(0..0);
    ini.attach_comments(start);
    let Ini { tags, redirects, .. } = ini;
    if !has_tag_section && redirects.is_empty() && source.problems.len() == problems_before {
        let message = "this file has no section of gameplay tags, so nothing is read from it";
        source.report(Problem::warning(start, message));
    }
    let redirects = Entry::new("tags", start, Node::new(Value::Table(redirects), start));
    let sections = vec![("tags", Value::List(tags)), ("redirects", Value::Table(vec![redirects]))];
    source.document(Kind::TagIni, sections)
}

fn is_comment(text: &str) -> bool {
    text.starts_with([';', '#']) || text.starts_with("//")
}

/// How Unreal writes a value that was never filled in.
fn is_unset(value: &str) -> bool {
    ["", "None", "()"].contains(&value)
}

struct Ini<'i, 's> {
    source: &'i mut Source<'s>,
    section: Option<&'s str>,
    tags: Vec<Node>,
    redirects: Vec<Entry>,
    /// The lines of comment since the last tag or redirect.
    comments: Vec<&'s str>,
}

impl<'s> Ini<'_, 's> {
    fn is_in_tag_section(&self) -> bool {
        let is_known = |name: &str| {
            SECTIONS.iter().any(|known| known.eq_ignore_ascii_case(name))
                || name.ends_with(".RestrictedGameplayTagsList")
        };
        self.section.is_some_and(is_known)
    }

    fn read_comment(&mut self, line: &'s str) {
        if self.is_in_tag_section() {
            self.comments.push(trim(line.trim_start_matches([';', '#', '/'])));
        }
    }

    fn attach_comments(&mut self, subject: Span) {
        let comment = |text: &str| Comment { subject, text: text.into(), is_above: true };
        self.source.comments.extend(self.comments.drain(..).map(comment));
    }

    fn read_line(&mut self, line: &'s str) {
        let (key, value) = line.split_once('=').unwrap_or((line, &line[line.len()..]));
        let (name, value) = (trim(key.trim_start_matches(['+', '-', '.', '!'])), trim(value));
        let span = self.source.span_of(name);
        let Some(&(_, setting)) =
            SETTINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            // Any setting may be here, but one that holds a tag is not to be lost to a slip.
            let spelling = nearest(name, ["GameplayTagList", "GameplayTagRedirects"]);
            if spelling.is_some() && (line.contains("(Tag") || line.contains("(OldTagName")) {
                let problem = Problem::error(span, format!("unknown setting `{name}`"));
                self.source.report(problem.suggest(spelling).hiding(line));
            }
            return;
        };
        // Older projects keep their redirects among the engine's settings.
        let outcome = if !self.is_in_tag_section() && setting != Setting::Redirect {
            let message = format!("`{name}` is outside the sections that hold gameplay tags");
            let section =
                self.section.and_then(|own| nearest(own, SECTIONS)).unwrap_or(SECTIONS[0]);
            Err(Problem::error(span, message).help(format!("put it under `[{section}]`")))
        } else if key.starts_with('!') {
            self.clear(setting);
            Ok(())
        } else {
            self.apply(setting, value, key.starts_with('-'))
        };
        if let Err(problem) = outcome {
            self.source.report(problem.under(name).hiding(line));
        }
    }

    fn clear(&mut self, setting: Setting) {
        match setting {
            Setting::Tag => self.tags.clear(),
            Setting::Redirect => self.redirects.clear(),
            Setting::Asset | Setting::OtherFile => {}
        }
    }

    fn apply(&mut self, setting: Setting, value: &'s str, removes: bool) -> Result<(), Problem> {
        let span = self.source.span_of(value);
        let text = |name: &str| Node::new(Value::Text(name.into()), self.source.span_of(name));
        match setting {
            Setting::Tag => match self.field(value, "Tag")? {
                tag if removes => self.tags.retain(|known| known.text() != Some(tag)),
                tag => {
                    let (tag, comment) = (text(tag), self.field(value, "DevComment"));
                    self.attach_comments(tag.span);
                    self.source.comment(tag.span, unescape(comment.unwrap_or_default()));
                    self.tags.push(tag);
                }
            },
            Setting::Redirect if is_unset(value) => {}
            Setting::Redirect => match self.field(value, "OldTagName")? {
                old if removes => self.redirects.retain(|known| known.key != old),
                // Unreal leaves out a field that has no value.
                _ if fields(value).is_ok_and(|fields| fields.len() == 1) => {}
                old => {
                    let new = self.field(value, "NewTagName")?;
                    if !is_unset(old) && !is_unset(new) {
                        self.redirects.push(Entry::new(old, self.source.span_of(old), text(new)));
                        self.attach_comments(self.source.span_of(old));
                    }
                }
            },
            _ if removes || is_unset(value) => {}
            Setting::Asset => {
                let message = format!("the tags in `{value}` are not loaded: it is a binary asset");
                let help = "export that table as CSV, and include the CSV file";
                return Err(Problem::warning(span, message).help(help));
            }
            Setting::OtherFile => {
                let message = "a file of restricted tags is only loaded if it is included too";
                return Err(Problem::warning(span, message));
            }
        }
        Ok(())
    }

    /// The value of `wanted` in a list such as `(Tag="A.B",DevComment="...")`.
    fn field(&self, list: &'s str, wanted: &str) -> Result<&'s str, Problem> {
        let error = |message| Problem::error(self.source.span_of(list), message);
        let fields = fields(list).map_err(|cause| {
            error(cause.into()).help(format!("write it on one line, like ({wanted}=\"A.B\",...)"))
        })?;
        let mut found = fields.iter().filter(|(name, _)| name.eq_ignore_ascii_case(wanted));
        match (found.next(), found.next()) {
            (Some(&(_, value)), None) if value.starts_with(['“', '„', '‘']) => {
                Err(error(format!("{value} is in curly quotes; use straight ones")))
            }
            (Some(&(_, value)), None) => Ok(value),
            (None, _) => Err(error(format!("`{wanted}` is missing"))),
            _ => Err(error(format!("`{wanted}` is given twice"))),
        }
    }
}

fn fields(list: &str) -> Result<Vec<(&str, &str)>, &'static str> {
    let mut rest = list.strip_prefix('(').ok_or("expected `(`")?;
    let mut fields = Vec::new();
    loop {
        rest = trim(rest);
        if let Some(after) = rest.strip_prefix(')').map(trim) {
            let is_done = after.is_empty() || is_comment(after);
            return if is_done { Ok(fields) } else { Err("there is more after the closing `)`") };
        }
        let (name, value) = rest.split_once('=').ok_or("expected `Name=value` or a closing `)`")?;
        let (value, after) = match trim(value).strip_prefix('"') {
            Some(quoted) => split_at_closing_quote(quoted).ok_or("a quote is not closed")?,
            None => value.split_at(value.find([',', ')']).ok_or("expected a closing `)`")?),
        };
        fields.push((trim(name), trim(value)));
        rest = match trim(after) {
            after if after.starts_with(')') => after,
            after => after.strip_prefix(',').ok_or("expected `,` or `)` after a value")?,
        };
    }
}

fn unescape(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None => plain.push(letter),
            Some('n' | 'r' | 't') => plain.push('\n'),
            Some(escaped @ ('"' | '\'' | '\\')) => plain.push(escaped),
            Some(other) => plain.extend([letter, other]),
        }
    }
    plain
}

fn split_at_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut is_escaped = false;
    text.split_once(|c| {
        let closes = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })
}
