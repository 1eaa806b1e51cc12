use super::Spec;
use crate::content::{FromContent, Reader};
use crate::formula::{EffectItem, Inputs, Item, Kind, Test};
use crate::ids::{ActorId, AttributeId, EffectId, ObjectId, Serial};
use crate::source::Node;
use crate::tags::Condition;
use crate::{Content, Error};

table! {
    /// Picks out effects. All the parts that are set must match, so a new query matches every
    /// effect.
    #[derive(Clone, Debug, Default, PartialEq)]
    #[must_use]
    pub struct EffectQuery for Query.0 {
        /// Matches that definition.
        effect: Option<EffectId> => set(into String);
        /// A condition on an effect's `tags` and `grant_tags` together.
        any_tags: Option<Condition> => set(into String);
        /// A condition on an effect's `tags`.
        tags: Option<Condition> => set(into String);
        /// A condition on an effect's `grant_tags`.
        granted_tags as grant_tags: Option<Condition> => set(into String);
        /// A condition on the tags of an effect's source, its ability and itself.
        source_tags: Option<Condition> => set(into String);
        /// Matches effects with a modifier on this attribute.
        modifies: Option<AttributeId> => set(into String);
    }
    derived {
        source: Option<ActorId>,
        source_object: Option<ObjectId>,
    }
}

impl EffectQuery {
    /// A query that matches every effect.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only this definition.
    pub fn effect(self, effect: EffectId) -> Self {
        Self { effect: Some(effect), ..self }
    }

    /// Tests the tags that describe the effect together with those that it grants.
    pub fn any_tags(self, condition: impl Into<Condition>) -> Self {
        Self { any_tags: Some(condition.into()), ..self }
    }

    /// Tests the tags that describe the effect.
    pub fn tags(self, condition: impl Into<Condition>) -> Self {
        Self { tags: Some(condition.into()), ..self }
    }

    /// Tests the tags that the effect grants.
    pub fn grant_tags(self, condition: impl Into<Condition>) -> Self {
        Self { granted_tags: Some(condition.into()), ..self }
    }

    /// Tests [`Spec::source_tags`].
    pub fn source_tags(self, condition: impl Into<Condition>) -> Self {
        Self { source_tags: Some(condition.into()), ..self }
    }

    /// Only effects with a modifier on this attribute.
    pub fn modifies(self, attribute: AttributeId) -> Self {
        Self { modifies: Some(attribute), ..self }
    }

    /// Only effects from this actor.
    pub fn source(self, source: ActorId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Only effects made with this object.
    pub fn source_object(self, object: ObjectId) -> Self {
        Self { source_object: Some(object), ..self }
    }

    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        content.check_effect(self.effect)?;
        content.check_all(self.modifies)?;
        let tests = [&self.any_tags, &self.tags, &self.granted_tags, &self.source_tags];
        let is_foreign = |tag| !content.tags().contains(tag);
        let has_foreign = tests.into_iter().flatten().any(|test| test.mentions(&is_foreign));
        if has_foreign { Err(Error::ForeignId("tag")) } else { Ok(()) }
    }

    pub(crate) fn tests_source_tags(&self) -> bool {
        self.source_tags.is_some()
    }

    pub(crate) fn matches(&self, content: &Content, spec: &Spec) -> bool {
        let (tags, granted) = (spec.tags(content), spec.granted_tags(content));
        let source_tags = spec.source_tags(content);
        self.effect.is_none_or(|effect| effect == spec.effect)
            && self.any_tags.as_ref().is_none_or(|test| test.matches(&(&tags, &granted)))
            && self.tags.as_ref().is_none_or(|test| test.matches(&tags))
            && self.granted_tags.as_ref().is_none_or(|test| test.matches(&granted))
            && self.source_tags.as_ref().is_none_or(|test| test.matches(&source_tags))
            && self.modifies.is_none_or(|attribute| spec.modifies(content, attribute))
            && self.source.is_none_or(|source| spec.source == Some(source))
            && self.source_object.is_none_or(|object| spec.context().source_object == Some(object))
    }

    /// For queries in content, which must not reach a cooldown that has no tags to be named by.
    pub(crate) fn reaches(&self, content: &Content, spec: &Spec) -> bool {
        let def = &content.effects[spec.effect];
        let is_private = def.cooldown_of.is_some() && def.grant_tags.is_empty();
        !is_private && self.matches(content, spec)
    }
}

impl FromContent for EffectQuery {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.table().is_some_and(<[_]>::is_empty) {
            return reader.mismatch(node, "a query with at least one key");
        }
        reader.name_or_table(node, "any_tags", Self::read_keys)
    }
}

/// A query as content writes it, which may also have a formula about each effect.
#[derive(Clone, Default)]
pub(crate) struct Query {
    pub(crate) fixed: EffectQuery,
    pub(crate) test: Test,
}

impl Query {
    /// `held` is the holder and the serial of the effect, or 0 if it has yet to take hold.
    pub(crate) fn picks(
        &self,
        inputs: &Inputs<'_>,
        spec: &Spec,
        held: (ActorId, Serial),
    ) -> Result<bool, Error> {
        let (content, is_reached) =
            (inputs.world().content, self.fixed.reaches(inputs.world().content, spec));
        if !is_reached || self.test.is_empty() {
            return Ok(is_reached);
        }
        let (item, tags) = (
            Item::Effect(EffectItem::of(spec, held.0, held.1)),
            (spec.tags(content), spec.granted_tags(content)),
        );
        inputs.with_element(&item, |inputs| self.test.allows(&tags, inputs))
    }

    pub(crate) fn read_test(node: &Node, reader: &mut Reader<'_>) -> Option<Test> {
        reader.about_each(Kind::Effects, |reader| reader.read(node))
    }
}

impl FromContent for Query {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.table().is_some_and(|entries| !entries.is_empty()) {
            return reader.table(node, |keys| {
                keys.help("only_if", "A formula about each effect, which is `it`.");
                let test = keys.with("only_if", Self::read_test).unwrap_or_default();
                Some(Self { fixed: EffectQuery::read_keys(keys)?, test })
            });
        }
        let Some(text) = node.text() else {
            return reader.read(node).map(|fixed| Self { fixed, test: Test::default() });
        };
        let vocabulary = reader.vocabulary;
        let (name, origin) = reader.scope.follow(text, node.span, vocabulary);
        if vocabulary.tags.find(name).is_none()
            && let Some(effect) = vocabulary.resolve::<EffectId>(name, origin)
        {
            return Some(Self { fixed: EffectQuery::new().effect(effect), test: Test::default() });
        }
        Some(match Self::read_test(node, reader)? {
            Test { tags, formula: None } => {
                Self { fixed: EffectQuery::new().any_tags(tags), test: Test::default() }
            }
            test => Self { fixed: EffectQuery::new(), test },
        })
    }
}
