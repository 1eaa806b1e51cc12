use crate::content::{keywords, pairs};
use crate::{AbilitySetId, Content, Def, Definition, Keys, RelationshipsId, Tag};

keywords! {
    /// Which machines an action is for.
    pub enum Machine {
        /// Servers and clients.
        Both = "both",
        /// Those that decide: a server, a host, an offline game.
        Server = "server",
        /// Those with a player: a client, a host, an offline game.
        Client = "client",
    }
}

/// What an [`Action`] adds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Addition {
    /// A part of the game that the tag names, such as an inventory. The game gives it its meaning.
    Component(Tag),
    /// Attributes, abilities and effects.
    AbilitySet(AbilitySetId),
    /// A map from the engine's input actions to input tags.
    Inputs(Vec<(String, Tag)>),
    /// A piece of interface, by the engine's name for it.
    Widget(String),
}

/// One thing that an experience adds to the actors of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// The kind of actor. Its descendants match too.
    pub to: Tag,
    /// Where.
    pub on: Machine,
    /// What.
    pub adds: Addition,
}

keys! {
    const ACTION {
        /// The kind of actor, as a tag.
        to;
        /// Which machines do it.
        on;
        /// A tag that switches a part of the game on.
        component;
        /// A set to grant.
        ability_set;
        /// From the engine's input actions to input tags.
        inputs;
        /// The engine's name for a piece of interface.
        widget;
    }
}

impl Action {
    fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        keys.describe(&ACTION);
        let mut given = [
            keys.optional("component").map(Addition::Component),
            keys.optional("ability_set").map(Addition::AbilitySet),
            keys.has("inputs").then(|| Addition::Inputs(keys.pairs("inputs"))),
            keys.optional("widget").map(Addition::Widget),
        ]
        .into_iter()
        .flatten();
        let (to, on) = (keys.required("to"), keys.or_default("on"));
        let adds = given.next().filter(|_| given.next().is_none());
        if adds.is_none() {
            keys.reject(
                "to",
                "an action needs one of `component`, `ability_set`, `inputs` and `widget`",
            );
        }
        Some(Self { to: to?, on, adds: adds? })
    }
}

table! {
    /// Features and actions that several experiences share.
    #[derive(Clone, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct ActionSet {
        /// Names of the game's optional parts, which it loads before any action.
        pub features: Vec<String>;
        /// What each kind of actor is given, in order.
        pub actions: Vec<Action> [from = |keys| keys.tables("actions", Action::read)];
    }
}

table! {
    /// What a kind of pawn is, and what its player can do.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct PawnData {
        /// Granted to its player.
        pub ability_sets: Vec<AbilitySetId>;
        /// The relationship table of its player.
        pub relationships: Option<RelationshipsId>;
        /// From the engine's input actions to input tags, as in fire = "Input.Fire", sorted by action.
        pub inputs: Vec<(String, Tag)> [read = pairs];
        /// The engine's name for its camera.
        pub camera: Option<String>;
        /// The game's name for the type of body.
        pub body: String [required];
    }
}

table! {
    /// A mode of play.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Experience {
        /// The pawn that players get unless the game picks another.
        pub pawn: Option<Def<PawnData>>;
        /// The sets that it shares with other experiences.
        action_sets: Vec<Def<ActionSet>>;
        own: ActionSet [inline = ActionSet::read_keys];
    }
}

impl Experience {
    fn sets<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a ActionSet> {
        std::iter::once(&self.own)
            .chain(self.action_sets.iter().filter_map(|&set| content.get(set).ok()))
    }

    /// Its own features, then those of its action sets, each once.
    pub fn features<'a>(&'a self, content: &'a Content) -> Vec<&'a str> {
        let mut features = Vec::new();
        for feature in self.sets(content).flat_map(|set| &set.features) {
            if !features.contains(&feature.as_str()) {
                features.push(feature);
            }
        }
        features
    }

    /// Its own actions, then those of its action sets.
    pub fn actions<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a Action> {
        self.sets(content).flat_map(|set| &set.actions)
    }

    /// What it adds to an actor of one kind on one machine. [`Machine::Both`] is a host, and gets all.
    pub fn additions<'a>(
        &'a self,
        content: &'a Content,
        kind: Tag,
        machine: Machine,
    ) -> impl Iterator<Item = &'a Addition> {
        let applies = move |action: &&Action| {
            kind.matches(action.to)
                && (action.on == machine || [action.on, machine].contains(&Machine::Both))
        };
        self.actions(content).filter(applies).map(|action| &action.adds)
    }
}

impl Definition for ActionSet {
    const NOUN: &'static str = "action set";
}

impl Definition for PawnData {
    const NOUN: &'static str = "pawn";
}

impl Definition for Experience {
    const NOUN: &'static str = "experience";
}
