//! The parts of items that a game writes in Rust, and that content names with `use`.

use std::collections::BTreeMap;
use std::sync::Arc;

use prowess::Keys;

use super::{EquipmentInstance, Fragment};

#[derive(Clone, Default)]
pub(crate) struct Extensions {
    pub(crate) fragments: Readers<Box<dyn Fragment>>,
    pub(crate) instances: Readers<Box<dyn EquipmentInstance>>,
}

type Read<T> = Arc<dyn Fn(&mut Keys<'_, '_>) -> Option<T> + Send + Sync>;

#[derive(educe::Educe)]
#[educe(Clone(bound(false)), Default(bound(false)))]
pub(crate) struct Readers<T>(BTreeMap<String, Read<T>>);

impl<T> Readers<T> {
    pub(crate) fn add(
        &mut self,
        name: &str,
        read: impl Fn(&mut Keys<'_, '_>) -> Option<T> + Send + Sync + 'static,
    ) {
        self.0.insert(name.into(), Arc::new(read));
    }

    pub(super) fn read(&self, keys: &mut Keys<'_, '_>) -> Option<T> {
        let choices = Vec::from_iter(self.0.iter().map(|(name, read)| (name.as_str(), read)));
        keys.require("use");
        keys.choice("use", &choices)?(keys)
    }
}
