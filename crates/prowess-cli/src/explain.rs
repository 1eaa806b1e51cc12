//! `prowess explain`.

use std::path::PathBuf;

use prowess::explain::Attempt;
use prowess::scenario::{CastMember, Moment, Scenario, actor_label};
use prowess::{AbilityRef, ActorRef, Named, Printable, Registry, Spec, Target, TickRate, Time};
use prowess_inspect::explain::{
    Answer, AnswerResult, Names, ability, attribute, number, preview, tag,
};

use crate::Status;
use crate::console::Console;

#[derive(clap::Args)]
#[command(
    after_help = "With no question, it explains all the actor's attributes, abilities and tags."
)]
pub(crate) struct ExplainArgs {
    /// A file with a [scenario] table
    scenario: PathBuf,
    /// The actor to ask about, if the scenario has more than one
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// When to ask, after the entries at that time, instead of at the end
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    at: Option<Time>,
    /// Ticks a second, instead of the scenario's own rate
    #[arg(long, value_name = "N", value_parser = crate::content::tick_rate)]
    tick_rate: Option<TickRate>,
    /// Name the file and line where each number is written
    #[arg(long)]
    lines: bool,

    /// Break an attribute's value down by modifier, effect and source
    #[arg(long, value_name = "NAME", help_heading = "Questions")]
    attribute: Vec<String>,
    /// Give an ability's price, and every reason why it cannot start or else what it would do
    #[arg(long, value_name = "NAME", help_heading = "Questions")]
    ability: Vec<String>,
    /// Say who granted a tag and its descendants
    #[arg(long, value_name = "NAME", help_heading = "Questions")]
    tag: Vec<String>,
    /// Preview applying an effect to the actor
    #[arg(long, value_name = "NAME", help_heading = "Questions")]
    effect: Vec<String>,

    /// The actor that it is aimed at
    #[arg(long, value_name = "NAME", requires = "ability", help_heading = "With --ability")]
    target: Option<String>,
    /// Follow it through its waits for up to this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "ability", help_heading = "With --ability")]
    follow: Option<Time>,

    /// The actor that it comes from, instead of the actor itself
    #[arg(long, value_name = "NAME", requires = "effect", help_heading = "With --effect")]
    source: Option<String>,
    /// Its level
    #[arg(long, value_name = "N", default_value = "1", value_parser = finite, allow_negative_numbers = true, requires = "effect", help_heading = "With --effect")]
    level: f64,
    /// Its stacks
    #[arg(
        long,
        value_name = "N",
        default_value = "1",
        requires = "effect",
        help_heading = "With --effect"
    )]
    stacks: std::num::NonZeroU32,
    /// A set-by-caller value, as in Data.Damage=5
    #[arg(long, value_name = "TAG=N", value_parser = caller, requires = "effect", help_heading = "With --effect")]
    caller: Vec<(String, f64)>,
    /// A value for one of its parameters or variables, as in amount=40
    #[arg(long, value_name = "NAME=N", value_parser = param, requires = "effect", help_heading = "With --effect")]
    param: Vec<(String, f64)>,
}

/// The latest time, in seconds, so that a mistyped one is an error and not a hang.
const LONGEST: f64 = 86_400.0;

fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number".into())
}

fn seconds(text: &str) -> Result<Time, String> {
    let seconds = finite(text).ok().filter(|seconds| (0.0..=LONGEST).contains(seconds));
    seconds.map(Time::from_seconds).ok_or(format!("expected from 0 to {LONGEST} seconds"))
}

fn caller(text: &str) -> Result<(String, f64), String> {
    let (tag, value) = text.rsplit_once('=').ok_or("expected TAG=N, as in Data.Damage=5")?;
    Ok((tag.trim().into(), finite(value.trim())?))
}

fn param(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, as in amount=40")?;
    Ok((name.trim().into(), finite(value.trim())?))
}

pub(crate) fn explain(
    args: &ExplainArgs,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Status {
    let scenario = Scenario::load_with(&args.scenario, registry);
    let Ok(scenario) = scenario.map_err(|error| console.diagnose(error.diagnostics())) else {
        return Status::BadInput;
    };
    console.diagnose(scenario.content().warnings());
    let moment = scenario.run_until(args.at, args.tick_rate).map_err(Into::into);
    match moment.and_then(|moment| args.print_answers(&moment, console)) {
        Ok(()) => Status::Success,
        Err(error) => {
            console.error(error);
            Status::BadInput
        }
    }
}

impl ExplainArgs {
    fn print_answers(&self, moment: &Moment, console: &mut Console<'_>) -> AnswerResult<()> {
        let names = Names {
            content: moment.world.content(),
            world: moment.world.view(),
            label: &|id| actor_label(&moment.cast, id),
            shows_lines: self.lines,
        };
        let (member, now) =
            (member(&moment.cast, self.actor.as_deref())?, moment.world.now().seconds());
        let actor = present(moment, member)?;
        let sections = self.answers(moment, actor, member.is_player, names)?;
        for failure in &moment.report.failures {
            console.warning(format_args!("the scenario has failed by then: {failure}"));
        }
        let scale = Some(number(actor.time_scale())).filter(|scale| scale != "1");
        let scale = scale.map(|scale| format!(", at time scale {scale}")).unwrap_or_default();
        console.text(format_args!("{} at {} s{scale}", member.name, number(now)));
        console.field("time_scale", actor.time_scale());
        console.field("actor", &*member.name);
        console.field("at", now);
        for (field, answers) in sections {
            for answer in &answers {
                console.text("");
                answer.lines.iter().for_each(|line| console.text(Printable(line)));
            }
            console.field(field, Vec::from_iter(answers.into_iter().map(|answer| answer.json)));
        }
        Ok(())
    }

    fn answers(
        &self,
        moment: &Moment,
        actor: ActorRef<'_>,
        is_player: bool,
        names: Names<'_>,
    ) -> AnswerResult<[(&'static str, Vec<Answer>); 4]> {
        let (mut attributes, mut abilities, mut tags) =
            (find(names, &self.attribute)?, find(names, &self.ability)?, find(names, &self.tag)?);
        let effects = find(names, &self.effect)?;
        let is_overview =
            attributes.is_empty() && abilities.is_empty() && tags.is_empty() && effects.is_empty();
        if is_overview {
            attributes.extend(actor.attributes().map(|(attribute, _)| attribute));
            abilities.extend(std::collections::BTreeSet::from_iter(
                actor.abilities().map(AbilityRef::id),
            ));
            tags.extend(actor.tags().iter());
        }
        let other = |name: &Option<String>| {
            name.as_deref()
                .map(|name| present(moment, member(&moment.cast, Some(name))?))
                .transpose()
        };
        let target = other(&self.target)?.map(|target| [Target::from(target.id())]);
        // A scenario's `activate` is input for a player, and a call for anyone else.
        let attempt = if is_player { Attempt::new().by_input() } else { Attempt::new() };
        let attempt = target.as_ref().map_or(attempt, |targets| attempt.on(targets));
        let follow = (!is_overview).then(|| self.follow.unwrap_or_default());

        let source = other(&self.source)?.unwrap_or(actor);
        let preview = |effect| -> AnswerResult<Answer> {
            let mut spec = Spec::new(effect).with_level(self.level).with_stacks(self.stacks.get());
            for (tag, value) in &self.caller {
                spec.set_caller(names.content.tag(tag)?, *value);
            }
            for (name, value) in &self.param {
                names.content.check_param(effect, name)?;
                spec = spec.with_param(name, *value);
            }
            Ok(preview::effect(actor, &source.spec(spec)?, names))
        };
        let attributes = attributes.into_iter().map(|id| attribute::explain(actor, id, names));
        let abilities =
            abilities.into_iter().map(|id| ability::explain(actor, id, attempt, follow, names));
        Ok([
            ("attributes", attributes.collect::<AnswerResult<_>>()?),
            ("abilities", abilities.collect()),
            ("tags", tags.into_iter().map(|tag| tag::explain(actor, tag, names)).collect()),
            ("effects", effects.into_iter().map(preview).collect::<AnswerResult<_>>()?),
        ])
    }
}

fn find<T: Named>(names: Names<'_>, wanted: &[String]) -> AnswerResult<Vec<T>> {
    wanted.iter().map(|name| Ok(names.content.find(name)?)).collect()
}

fn present<'w>(moment: &'w Moment, member: &CastMember) -> AnswerResult<ActorRef<'w>> {
    let absent = || format!("`{}` is not in the world at that time", member.name).into();
    moment.world.actor(member.id).ok().ok_or_else(absent)
}

/// With no name, the only actor.
fn member<'a>(cast: &'a [CastMember], name: Option<&str>) -> AnswerResult<&'a CastMember> {
    let known = Vec::from_iter(cast.iter().map(|member| &*member.name)).join(", ");
    match (name, cast) {
        (_, []) => Err("the scenario has no actors".into()),
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("choose an actor with --actor: {known}").into()),
        (Some(name), cast) => (cast.iter().find(|member| member.name == name))
            .ok_or_else(|| format!("unknown actor `{name}`; the actors are: {known}").into()),
    }
}
