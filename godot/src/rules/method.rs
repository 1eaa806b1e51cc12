//! A method of the script of rules. Its parameters after the first are its keys in content.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use godot::classes::{Engine, GDScript};
use godot::prelude::*;
use prowess::{Error, Formula, Keys};

use super::Names;

pub(super) struct Method {
    pub(super) name: String,
    pub(super) names: Names,
    instance: Option<InstanceId>,
    thread: ThreadId,
    parameters: Vec<Parameter>,
}

struct Parameter {
    key: &'static str,
    kind: VariantType,
    default: Option<Setting>,
}

#[derive(Clone)]
pub(super) enum Setting {
    Flag(bool),
    Number(f64),
    Text(String),
    Formula(Formula),
}

/// `Keys` takes static names. Each is leaked once, however often content reloads.
fn intern(key: String) -> &'static str {
    static KEYS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut keys = KEYS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = keys.get(key.as_str()).copied().unwrap_or_else(|| key.leak());
    keys.insert(key);
    key
}

fn field<T: FromGodot + Default>(dictionary: &Variant, key: &str) -> T {
    dictionary.call("get", &[key.to_variant()]).try_to().unwrap_or_default()
}

impl Method {
    pub(super) fn all(
        script: &mut Gd<GDScript>,
        instance: Option<InstanceId>,
        names: &Names,
    ) -> Vec<Self> {
        let items = |array: Variant| {
            Vec::from_iter(array.try_to::<AnyArray>().iter().flat_map(AnyArray::iter_shared))
        };
        let (methods, mut seen) =
            (items(script.call("get_script_method_list", &[])), BTreeSet::new());
        let methods = methods.iter().map(|method| {
            let (arguments, defaults) =
                (items(field(method, "args")), items(field(method, "default_args")));
            let required = arguments.len().saturating_sub(defaults.len());
            let parameters = arguments.iter().enumerate().map(|(at, argument)| Parameter {
                key: intern(field::<Variant>(argument, "name").to_string()),
                kind: VariantType::from_ord(field(argument, "type")),
                default: at.checked_sub(required).and_then(|at| Setting::of(defaults.get(at)?)),
            });
            let name = field::<Variant>(method, "name").to_string();
            Self {
                name,
                names: names.clone(),
                instance,
                thread: thread::current().id(),
                parameters: parameters.collect(),
            }
        });
        // A script lists the methods that it overrides twice.
        methods.filter(|method| seen.insert(method.name.clone())).collect()
    }

    /// Content may be shared with another thread, where nothing of Godot's may be touched.
    pub(super) fn is_callable(&self) -> bool {
        thread::current().id() == self.thread
    }

    pub(super) fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    pub(super) fn read(&self, keys: &mut Keys<'_, '_>) -> Vec<Setting> {
        let settings =
            self.parameters.iter().skip(1).map(|&Parameter { key, kind, ref default }| {
                if default.is_none() {
                    keys.require(key);
                }
                let given = match kind {
                    VariantType::BOOL => keys.optional(key).map(Setting::Flag),
                    VariantType::STRING | VariantType::STRING_NAME => {
                        keys.optional(key).map(Setting::Text)
                    }
                    _ => keys.optional(key).map(Setting::Formula),
                };
                // With neither, the load has failed already.
                given.or_else(|| default.clone()).unwrap_or(Setting::Flag(false))
            });
        settings.collect()
    }

    pub(super) fn call(
        &self,
        first: Variant,
        settings: &[Setting],
        value: impl Fn(&Formula) -> Result<f64, Error>,
    ) -> Result<Variant, Error> {
        let rest = settings.iter().map(|setting| match setting {
            Setting::Flag(flag) => Ok(flag.to_variant()),
            Setting::Number(number) => Ok(number.to_variant()),
            Setting::Text(text) => Ok(text.as_str().to_variant()),
            Setting::Formula(formula) => value(formula).map(Variant::from),
        });
        Ok(self.invoke(&std::iter::once(Ok(first)).chain(rest).collect::<Result<Vec<_>, _>>()?))
    }

    pub(super) fn evaluate(&self, values: &[f64]) -> f64 {
        if !self.is_callable() {
            return f64::NAN;
        }
        if Engine::singleton().is_editor_hint() {
            return 1.0;
        }
        let arguments = Vec::from_iter(values.iter().map(f64::to_variant));
        self.invoke(&arguments).try_to_relaxed().unwrap_or(f64::NAN)
    }

    fn invoke(&self, arguments: &[Variant]) -> Variant {
        let instance = self.instance.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok());
        let result = instance.map(|mut it| it.try_call(&self.name, arguments));
        result.and_then(|it| it.map_err(crate::error::report).ok()).unwrap_or_default()
    }
}

impl Setting {
    fn of(default: &Variant) -> Option<Self> {
        match default.get_type() {
            VariantType::BOOL => Some(Self::Flag(default.to())),
            VariantType::STRING | VariantType::STRING_NAME => Some(Self::Text(default.to_string())),
            _ => default.try_to_relaxed().ok().map(Self::Number),
        }
    }
}
