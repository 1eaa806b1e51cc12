//! Why a call from GDScript failed.

use godot::global::{push_error, push_warning};
use godot::prelude::*;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Name(#[from] prowess::UnknownName),
    #[error(transparent)]
    Core(#[from] prowess::Error),
    #[error(transparent)]
    Save(#[from] prowess::save::SaveError),
    #[error(transparent)]
    TickRate(#[from] prowess::BadTickRate),
    #[error(transparent)]
    Desync(#[from] prowess::Desync),
    #[error(transparent)]
    HostName(#[from] prowess::host::NameClash),
    #[error(transparent)]
    Submit(#[from] prowess_net::SubmitError),
    #[error(transparent)]
    Control(#[from] prowess_net::ControlError),
    #[error(transparent)]
    Conditions(#[from] prowess_net::BadConditions),
    #[error(transparent)]
    Inspector(#[from] prowess_inspect::StartError),
    #[error("the actor has yet to spawn or has despawned, or its world has no content")]
    NoActor,
    #[error("the actor lacks the attribute `{0}`: give it the attribute set")]
    NoAttribute(StringName),
    #[error("only the server may do that: ask `is_authority()` first, or send input instead")]
    NotAuthority,
    #[error("a client gives that actor's input: ask `is_local()` first, or use a command")]
    ClientsInput,
    #[error("this world is not a server: call `host()` first")]
    NotServer,
    #[error("a step, check or function may use only its arguments, and no world or actor node")]
    InsideRule,
    #[error("the content has errors")]
    NoContent,
    #[error("expected {wanted}, but got {got}")]
    Type { wanted: &'static str, got: String },
}

impl Error {
    pub(crate) fn wrong_type(wanted: &'static str, got: &Variant) -> Self {
        let got = match got.get_type() {
            VariantType::OBJECT if !got.booleanize() => "a freed object".into(),
            VariantType::NIL => "null".into(),
            kind => format!("the {} `{got}`", godot::global::type_string(kind.ord.into())),
        };
        Self::Type { wanted, got }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Gives the default in place of an error, which goes to Godot's log unless play can cause it.
pub(crate) fn or_report<T: Default>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        if !matches!(error, Error::Core(prowess::Error::Refused(_) | prowess::Error::Apply(_))) {
            report(error);
        }
        T::default()
    })
}

pub(crate) fn report(error: impl std::fmt::Display) {
    push_error(&[format!("Prowess: {error}").to_variant()]);
}

pub(crate) fn warn(warning: impl std::fmt::Display) {
    push_warning(&[format!("Prowess: {warning}").to_variant()]);
}
