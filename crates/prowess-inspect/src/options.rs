use std::time::Duration;

use prowess::{ActorRef, Time};

/// Says what kind of thing an actor is, such as `Player`, if it knows.
pub(crate) type KindOf = fn(ActorRef<'_>) -> Option<&'static str>;

/// Where an [`Inspector`](crate::Inspector) listens, and how much it remembers.
#[derive(Clone, Debug)]
#[must_use]
pub struct InspectorOptions {
    pub(crate) title: String,
    pub(crate) port: u16,
    pub(crate) history: Time,
    pub(crate) max_bytes: usize,
    pub(crate) nouns: KindOf,
}

impl Default for InspectorOptions {
    fn default() -> Self {
        Self {
            title: "Inspector".into(),
            port: 0,
            history: Time::from_seconds(60.0),
            max_bytes: 256 << 20,
            nouns: |_| None,
        }
    }
}

impl InspectorOptions {
    /// Any free port, and 60 seconds of history in at most 256 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the page's heading.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Listens on this port of `127.0.0.1`. With 0, the system picks one.
    pub fn with_port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// Sets how much of the game's time the history covers.
    pub fn with_history(self, length: Duration) -> Self {
        Self { history: Time::from_seconds(length.as_secs_f64()), ..self }
    }

    /// Sets the memory that the history may take. A world too busy for it is sampled less often.
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Lets `noun` say what an actor with no [name](crate::Inspector::name) is, as in `Player`.
    pub fn with_nouns(self, noun: fn(ActorRef<'_>) -> Option<&'static str>) -> Self {
        Self { nouns: noun, ..self }
    }
}
