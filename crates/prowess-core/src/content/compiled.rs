use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{ContentBuilder, Reader, Settings, Vocabulary};
use crate::Error;
use crate::abilities::{AbilityDef, Relationships};
use crate::attributes::{AttributeDef, AttributeSetDef};
use crate::curves::Curve;
use crate::effects::{AffixDef, EffectDef, Response};
use crate::grants::AbilitySetDef;
use crate::ids::*;
use crate::montages::MontageDef;
use crate::registry::Rules;
use crate::source::{ContentError, Diagnostic, Node, SourceFiles, Span, Value, nearest};
use crate::store::Table;
use crate::tags::{Condition, Tag, TagTable};
use crate::visibility::ByTag;

/// A tag, or the id of a definition: something that [`Content`] can look up by name.
///
/// Only this crate can implement it. A game adds kinds of its own as [`Def`](super::Def)s.
pub trait Named: Copy {
    #[doc(hidden)]
    const NOUN: &'static str;
    #[doc(hidden)]
    fn find(vocabulary: &Vocabulary, name: &str) -> Option<Self>;
    #[doc(hidden)]
    fn name(self, vocabulary: &Vocabulary) -> Option<&str>;
    #[doc(hidden)]
    fn all(vocabulary: &Vocabulary) -> impl Iterator<Item = (Self, &str)>;
    #[doc(hidden)]
    fn spellings(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
        Self::all(vocabulary).map(|(_, name)| name)
    }
}

/// Content has nothing of the wanted kind under a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    noun: &'static str,
    name: String,
    suggestion: Option<String>,
}

impl UnknownName {
    pub(super) fn unless_in<T: Named>(vocabulary: &Vocabulary, name: &str) -> Result<T, Self> {
        T::find(vocabulary, name).ok_or_else(|| Self::new(T::NOUN, name, T::spellings(vocabulary)))
    }

    pub(super) fn new<'a>(
        noun: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self { noun, name: name.into(), suggestion: nearest(name, known).map(String::from) }
    }

    /// The nearest name that exists, if one is close.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} `{}`", self.noun, self.name)?;
        self.suggestion.iter().try_for_each(|name| write!(f, "; did you mean `{name}`?"))
    }
}

impl std::error::Error for UnknownName {}

/// Compiled definitions, which any number of worlds can share. They never change.
pub struct Content {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) attributes: Table<AttributeId, AttributeDef>,
    pub(crate) attribute_sets: Table<AttributeSetId, AttributeSetDef>,
    /// The named effects, then the one behind dynamic tags and a grant's modifiers, then one for each cooldown.
    pub(crate) effects: Table<EffectId, EffectDef>,
    pub(crate) dynamic_tag_effect: EffectId,
    /// The named abilities, then the steps of each handler.
    pub(crate) abilities: Table<AbilityId, AbilityDef>,
    pub(crate) ability_sets: Table<AbilitySetId, AbilitySetDef>,
    pub(crate) affixes: Table<AffixId, AffixDef>,
    pub(crate) affix_tables: Table<AffixTableId, Vec<AffixId>>,
    pub(crate) montages: Table<MontageId, MontageDef>,
    pub(crate) relationships: Table<RelationshipsId, Relationships>,
    pub(crate) responses: Vec<Response>,
    pub(crate) scripts: super::Scripts,
    pub(crate) settings: Settings,
    pub(crate) tag_visibility: ByTag,
    pub(crate) relays: ByTag,
    /// The tags that `local` abilities hold.
    pub(crate) local_tags: crate::TagSet,
    pub(crate) rules: Rules,
    /// Whether any ability waits for effects that its owner applies to others.
    pub(crate) watches_dealt_effects: bool,
    pub(crate) uses: super::Uses,
    pub(crate) sources: super::sources::Sources,
    pub(super) fingerprint: u64,
    pub(super) warnings: Vec<Diagnostic>,
    /// A definition lacks something whose name is unknown, so the build is going to fail.
    #[cfg_attr(not(feature = "load"), allow(dead_code, reason = "only scenarios ask"))]
    pub(crate) has_gaps: bool,
    /// Where conditions stand, until the lints have run.
    pub(super) conditions: Vec<(crate::source::Span, String)>,
}

impl Content {
    /// Starts gathering files, Rust definitions and registered rules.
    pub fn builder() -> ContentBuilder {
        ContentBuilder::default()
    }

    /// The tag or definition called `name`. Look names up once, and keep the ids.
    pub fn find<T: Named>(&self, name: &str) -> Result<T, UnknownName> {
        UnknownName::unless_in(&self.vocabulary, name)
    }

    /// The name of a tag or definition.
    ///
    /// It is `None` for an id from other content, and for the effects behind cooldowns and dynamic
    /// tags: see [`cooldown_of`](Self::cooldown_of) and [`effect_label`](Self::effect_label).
    pub fn name<T: Named>(&self, id: T) -> Option<&str> {
        id.name(&self.vocabulary)
    }

    /// All the declared tags, or all the definitions of one kind, with their names.
    pub fn all<T: Named>(&self) -> impl Iterator<Item = (T, &str)> {
        T::all(&self.vocabulary)
    }

    /// Short for [`find::<Tag>`](Self::find).
    pub fn tag(&self, name: &str) -> Result<Tag, UnknownName> {
        self.find(name)
    }

    /// The tags and their ancestry.
    pub fn tags(&self) -> &TagTable {
        &self.vocabulary.tags
    }

    /// Parses a condition such as `State.Wet & !State.Frozen`.
    #[track_caller]
    pub fn condition(&self, text: &str) -> Result<Condition, ContentError> {
        let mut reader = Reader::new(&self.vocabulary);
        let condition = reader.read(&Node::new(Value::Text(text.into()), Span::caller()));
        ContentError::check(SourceFiles::default().diagnose(reader.problems))?;
        Ok(condition.unwrap_or_default())
    }

    /// Compiles a test for a debugger, as in `Health < 20`. Bare names are those of the actor that
    /// it is given, and `target` is that actor's chosen one.
    #[cfg(feature = "load")]
    #[doc(hidden)]
    pub fn compile_test(
        &self,
        text: &str,
    ) -> Result<
        impl Fn(crate::ActorRef<'_>) -> Result<bool, Error> + Send + Sync + use<>,
        ContentError,
    > {
        use crate::scenario_support::{Parties, ResultType, ScenarioFormula};
        let (node, mut reader) =
            (Node::new(Value::Text(text.into()), Span::Nowhere), Reader::new(&self.vocabulary));
        let formula =
            ScenarioFormula::read(&node, &mut reader, ResultType::Test, std::iter::empty());
        ContentError::check(SourceFiles::default().diagnose(reader.problems))?;
        Ok(move |actor: crate::ActorRef<'_>| {
            let (world, subject) = (actor.world(), actor.id());
            let target = actor.chosen_targets().iter().find_map(crate::Target::actor);
            let parties = Parties { world, subject, target, named: &|_| subject };
            Ok(formula.as_ref().ok_or(Error::NotFinite)?.number(parties)? != 0.0)
        })
    }

    /// The curve that `id` names.
    pub fn curve(&self, id: CurveId) -> Option<&Curve> {
        self.vocabulary.curves.get(id).map(Arc::as_ref)
    }

    /// How long a montage is, at rate 1 and with no jumps between its sections.
    pub fn montage_length(&self, id: MontageId) -> Option<crate::Time> {
        self.montages.get(id).map(MontageDef::length)
    }

    /// The events that a montage's markers send, with their times, in order.
    pub fn montage_markers(&self, id: MontageId) -> impl Iterator<Item = (crate::Time, Tag)> {
        self.montages.get(id).into_iter().flat_map(MontageDef::markers)
    }

    /// The ability whose cooldown `effect` is. Cooldowns are effects, and appear as such in events.
    pub fn cooldown_of(&self, effect: EffectId) -> Option<AbilityId> {
        self.effects.get(effect)?.cooldown_of
    }

    /// What to call an effect in a log or a tool, even one that has no [`name`](Self::name).
    pub fn effect_label(&self, effect: EffectId) -> Cow<'_, str> {
        match self.cooldown_of(effect).and_then(|ability| self.name(ability)) {
            Some(ability) => format!("the cooldown of {ability}").into(),
            None if effect == self.dynamic_tag_effect => "a grant made by the game".into(),
            None => self.name(effect).unwrap_or("an unknown effect").into(),
        }
    }

    /// Whether `attribute` hands each amount on and returns to 0, so that only events show it.
    pub fn is_meta(&self, attribute: AttributeId) -> bool {
        self.attributes.get(attribute).is_some_and(|def| def.meta.is_some())
    }

    /// The [`Space`](crate::Space) that was registered, or else the default. One that a world is
    /// [given](crate::World::set_space) may leave to it what it does not know itself.
    pub fn space(&self) -> &Arc<dyn crate::Space> {
        &self.rules.space
    }

    /// A digest of the definitions, the names of everything registered, and the version of Prowess.
    ///
    /// Comments, layout and the order of files and definitions do not change it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// What was doubtful in the content, but did not stop it from loading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Guards the tables against an id that came from other content.
    #[doc(hidden)]
    pub fn check<T: Named>(&self, id: T) -> Result<(), Error> {
        self.name(id).map(drop).ok_or(Error::ForeignId(T::NOUN))
    }

    pub(crate) fn check_all<T: Named>(
        &self,
        ids: impl IntoIterator<Item = T>,
    ) -> Result<(), Error> {
        ids.into_iter().try_for_each(|id| self.check(id))
    }

    /// Its [name](Self::name), or nothing if it has none here.
    pub(crate) fn label(&self, id: impl Named) -> &str {
        self.name(id).unwrap_or_default()
    }

    /// The key that problems with the steps of an ability or a handler are reported under.
    pub(crate) fn steps_key(&self, id: AbilityId) -> String {
        match self.abilities[id].handler {
            Some((effect, index)) => {
                format!("effects.{}.handlers[{index}].steps", self.label(effect))
            }
            None => format!("abilities.{}.steps", self.label(id)),
        }
    }

    /// Unlike [`check`](Self::check), it accepts the effects that have no name.
    pub(crate) fn check_effect(&self, effect: impl Into<Option<EffectId>>) -> Result<(), Error> {
        let is_own = effect.into().is_none_or(|effect| self.effects.has(effect));
        is_own.then_some(()).ok_or(Error::ForeignId(EffectId::NOUN))
    }
}

brief_debug!(Content, |it| fingerprint: it.fingerprint);
