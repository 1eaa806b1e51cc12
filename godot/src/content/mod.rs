//! Compiling content from a project's files.

mod files;

use std::path::Path;
use std::sync::Arc;

use files::GodotFiles;
use godot::classes::GDScript;
use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use godot::prelude::*;
use prowess::{AbilityId, AbilitySetId, AttributeId, AttributeSetId, EffectId, Named};
use prowess::{Content, Data, Diagnostic, Severity, Tag};

use crate::error::{Error, Result, or_report};
use crate::game::find;
use crate::rules::Rules;

/// Content with the script that its rules call, which must live as long.
#[derive(Clone)]
pub(crate) struct Compiled {
    pub(crate) content: Arc<Content>,
    _rules: Rules,
}

/// Compiled tags, attributes, effects and abilities.
///
/// A `ProwessWorld` compiles the project's content by itself. Make one of these to give it other files.
#[derive(GodotClass)]
#[class(tool, init)]
pub(crate) struct ProwessContent {
    path: GString,
    script: Option<Gd<GDScript>>,
    files: GodotFiles,
    compiled: Option<Compiled>,
    problems: Vec<Diagnostic>,
}

#[godot_api]
impl ProwessContent {
    /// Compiles a file or a folder, with a script of rules or `null`. Its problems go to the log.
    #[func]
    fn compile(path: GString, rules: Option<Gd<GDScript>>) -> Gd<Self> {
        let (files, compiled, problems) = Default::default();
        let mut content = Self { path, script: rules, files, compiled, problems };
        content.recompile();
        Gd::from_object(content)
    }

    /// Compiles its files again. If they have errors it gives `false`, and keeps what it had.
    #[func]
    fn recompile(&mut self) -> bool {
        self.files = GodotFiles::default();
        let (rules, registry) = Rules::of(self.script.as_mut());
        let mut builder = Content::builder();
        let built =
            builder.register(&registry).load_from(&self.files, self.path.to_string()).build();
        self.problems = match &built {
            Ok(content) => content.warnings().to_vec(),
            Err(error) => error.diagnostics().to_vec(),
        };
        for problem in &mut self.problems {
            for location in problem.location.iter_mut().chain(&mut problem.others) {
                location.file = files::spell(Path::new(&location.file));
            }
            log(problem);
        }
        let Ok(content) = built else { return false };
        rules.serve(&content);
        self.compiled = Some(Compiled { content, _rules: rules });
        true
    }

    /// Whether it has ever compiled without errors.
    #[func]
    fn is_valid(&self) -> bool {
        self.compiled.is_some()
    }

    /// Whether its files have changed since it was last compiled. It reads them all.
    #[func]
    fn is_stale(&self) -> bool {
        self.files.has_changed()
    }

    /// The files that it was last compiled from.
    #[func]
    fn get_files(&self) -> PackedStringArray {
        self.files.files()
    }

    /// The errors from when it was last compiled, each with its file and line.
    #[func]
    fn get_errors(&self) -> PackedStringArray {
        let errors = self.problems.iter().filter(|it| it.severity == Severity::Error);
        errors.map(|it| GString::from(&it.to_string())).collect()
    }

    /// The names of all its `tags`, `attributes`, `attribute_sets`, `effects`, `abilities` or `ability_sets`.
    #[func]
    fn get_names(&self, kind: StringName) -> PackedStringArray {
        fn all<T: Named>(content: &Content) -> PackedStringArray {
            content.all::<T>().map(|(_, name)| name.into()).collect()
        }
        let Some(Compiled { content, .. }) = &self.compiled else { return Default::default() };
        or_report(match kind.to_string().as_str() {
            "tags" => Ok(content.tags().all_names().map(GString::from).collect()),
            "attributes" => Ok(all::<AttributeId>(content)),
            "attribute_sets" => Ok(all::<AttributeSetId>(content)),
            "effects" => Ok(all::<EffectId>(content)),
            "abilities" => Ok(all::<AbilityId>(content)),
            "ability_sets" => Ok(all::<AbilitySetId>(content)),
            _ => Err(Error::wrong_type("a kind such as `abilities`", &kind.to_variant())),
        })
    }

    /// Whether a name, which may be redirected, is one of its `tags`, `attribute_sets`, `abilities` or `ability_sets`.
    #[func]
    fn has_name(&self, kind: StringName, name: StringName) -> bool {
        let Some(Compiled { content, .. }) = &self.compiled else { return false };
        match kind.to_string().as_str() {
            "tags" => find::<Tag>(content, &name).is_ok(),
            "attribute_sets" => find::<AttributeSetId>(content, &name).is_ok(),
            "abilities" => find::<AbilityId>(content, &name).is_ok(),
            "ability_sets" => find::<AbilitySetId>(content, &name).is_ok(),
            _ => false,
        }
    }

    /// An entry of the `data` of one of its `abilities`, `effects` or `attributes`, or `null`.
    #[func]
    fn get_data(&self, kind: StringName, name: StringName, key: StringName) -> Variant {
        or_report(self.compiled().and_then(|Compiled { content, .. }| {
            let name = name.to_string();
            let display = match kind.to_string().as_str() {
                "abilities" => content.ability_display(content.find(&name)?),
                "effects" => content.effect_display(content.find(&name)?),
                "attributes" => content.attribute_display(content.find(&name)?),
                _ => {
                    return Err(Error::wrong_type(
                        "a kind such as `abilities`",
                        &kind.to_variant(),
                    ));
                }
            };
            Ok(display.and_then(|it| it.data(&key.to_string())).map(variant_of).unwrap_or_default())
        }))
    }

    pub(crate) fn compiled(&self) -> Result<Compiled> {
        self.compiled.clone().ok_or(Error::NoContent)
    }
}

fn log(problem: &Diagnostic) {
    let is_error = problem.severity == Severity::Error;
    let place = problem.location.as_ref().map(|it| (it.file.as_str(), it.line as u32));
    let (file, line) = place.unwrap_or(("Prowess", 0));
    print_custom(PrintRecord {
        level: if is_error { PrintLevel::ScriptError } else { PrintLevel::Warn },
        message: &problem.to_string(),
        rationale: None,
        source: Some(PrintSource { function: "content", file, line }),
        editor_notify: is_error,
    });
}

fn variant_of(data: &Data) -> Variant {
    match data {
        Data::Flag(flag) => flag.to_variant(),
        Data::Number(number) => number.to_variant(),
        Data::Text(text) => text.as_str().to_variant(),
        Data::List(items) => VarArray::from_iter(items.iter().map(variant_of)).to_variant(),
        Data::Table(entries) => {
            let mut table = VarDictionary::new();
            for (key, entry) in entries {
                table.set(&key.as_str().to_variant(), &variant_of(entry));
            }
            table.to_variant()
        }
        _ => Variant::nil(),
    }
}
