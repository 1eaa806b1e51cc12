//! A game's own steps, checks and formula functions, which are the methods of one script.
//!
//! A script gets copies, and its commands run once it has returned, so it never holds the simulation.

mod method;
mod step;
mod subject;

use std::sync::{Arc, OnceLock, Weak};

use godot::classes::{Engine, GDScript};
use godot::prelude::*;
use method::{Method, Setting};
use prowess::{Check, Content, Registry, Subject};
use step::ScriptStep;
use subject::ProwessSubject;

use crate::error::report;

/// The content that the rules are a part of, once it has been built.
type Names = Arc<OnceLock<Weak<Content>>>;

#[derive(Clone, Default)]
pub(crate) struct Rules {
    /// The editor has none: it compiles content, but runs none of a game's code.
    instance: Option<Gd<RefCounted>>,
    names: Names,
}

impl Rules {
    pub(crate) fn of(script: Option<&mut Gd<GDScript>>) -> (Self, Registry) {
        let (mut rules, mut registry) = (Self::default(), Registry::new());
        let Some(script) = script else { return (rules, registry) };
        if !Engine::singleton().is_editor_hint() {
            let instance = script.try_call("new", &[]).unwrap_or_default();
            rules.instance = instance.try_to().ok();
            if rules.instance.is_none() {
                report(format!("{} must compile, and extend RefCounted", script.get_path()));
                instance.try_to::<Gd<Node>>().into_iter().for_each(Gd::free);
            }
        }
        let instance = rules.instance.as_ref().map(Gd::instance_id);
        for method in Method::all(script, instance, &rules.names) {
            register(&mut registry, Arc::new(method));
        }
        (rules, registry)
    }

    pub(crate) fn serve(&self, content: &Arc<Content>) {
        self.names.get_or_init(|| Arc::downgrade(content));
    }
}

fn register(registry: &mut Registry, method: Arc<Method>) {
    let Some((kind, name)) = method.name.split_once('_') else { return };
    let (name, own) = (format!("game.{name}"), method.clone());
    macro_rules! function_of {
        ($($count:literal)*) => {
            match method.parameter_count() {
                $($count => _ = registry.magnitude::<$count>(&name, move |values| own.evaluate(&values)),)*
                _ => report(format!("`{}` has more than 8 parameters", method.name)),
            }
        };
    }
    match kind {
        "function" => function_of!(0 1 2 3 4 5 6 7 8),
        "step" => _ = registry.step(&name, move |keys| ScriptStep::read(&own, keys)),
        "check" => {
            registry.check(&name, move |keys| Some(ScriptCheck(own.clone(), own.read(keys))));
        }
        _ => {}
    }
}

struct ScriptCheck(Arc<Method>, Vec<Setting>);

impl Check for ScriptCheck {
    fn passes(&self, subject: &Subject<'_>) -> bool {
        let Self(method, settings) = self;
        if !method.is_callable() {
            return true;
        }
        let copy = ProwessSubject::of(subject.actor(), &method.names).to_variant();
        method
            .call(copy, settings, |formula| subject.value(formula))
            .is_ok_and(|it| it.booleanize())
    }
}
