//! Using what a game has registered.

use super::Value;
use super::fields::Fields;

builder! {
    /// A registered execution, cost, check or attribute hook. A bare name converts to one.
    Rule
}
values!(Rule: String short for "use");

impl Rule {
    /// The rule that was registered as `name`.
    #[track_caller]
    pub fn new(name: impl Into<String>) -> Self {
        Self(Fields::new().set("use", name.into()))
    }

    /// Gives one of the keys that the rule reads.
    #[track_caller]
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        Self(self.0.set(key, value))
    }
}

builder! {
    /// A table, as the value of a key that a registered rule or step reads.
    Table with Default
    new {
        /// An empty table.
        new();
    }
}
values!(Table);

impl Table {
    /// Gives one key.
    #[track_caller]
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        Self(self.0.set(key, value))
    }
}
