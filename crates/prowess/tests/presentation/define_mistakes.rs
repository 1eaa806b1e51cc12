//! Where mistakes in content built in Rust are reported, and how it mixes with files.

use prowess::define::{Ability, AttributeSet, Cooldown, Effect, Modifier, Step};
use prowess::{Content, ContentBuilder, Diagnostic, Spec, World};

fn vitals() -> AttributeSet {
    AttributeSet::new("Vitals").attribute("Health", 100)
}

#[track_caller]
fn mistakes(builder: &mut ContentBuilder) -> Vec<Diagnostic> {
    builder.build().unwrap_err().diagnostics().to_vec()
}

fn lines(found: &[Diagnostic]) -> Vec<u32> {
    let places = found.iter().map(|mistake| mistake.location.as_ref().unwrap());
    places.inspect(|at| assert_eq!(at.file, file!())).map(|at| at.line as u32).collect()
}

#[test]
fn a_misspelt_name_is_reported_at_its_call_with_a_suggestion() {
    let (modifier, line) = (Modifier::add("Helth", -5), line!());
    let found = mistakes(Content::builder().add(vitals()).add(Effect::new("E").modifier(modifier)));
    assert_eq!(lines(&found), [line]);
    assert!(found[0].key.starts_with("effects.E.modifiers"), "{}", found[0].key);
    assert!(found[0].help.as_ref().unwrap().contains("Health"));
}

#[test]
fn each_mistake_in_a_chain_has_its_own_line() {
    let first = line!();
    let ability = Ability::new("Zap")
        .tags(["No.Such.Tag.Was.Ever.Declared"])
        .cooldown(Cooldown::from("2 *").charges(2))
        .cost("Mana", 1)
        .steps([Step::commit().rate(2)]);
    let mut found = lines(&mistakes(Content::builder().add(ability)));
    found.sort_unstable();
    assert_eq!(found, [first + 2, first + 3, first + 4, first + 5]);
}

#[test]
fn a_bad_tag_and_a_bad_redirect_are_reported_at_their_calls() {
    let mut builder = Content::builder();
    let (_, tag) = (builder.tags(["A..B"]), line!());
    let (_, redirect) = (builder.redirect_tag("Old", "Missing"), line!());
    assert_eq!(lines(&mistakes(&mut builder)), [tag, redirect]);
}

#[test]
fn a_duplicate_is_reported_at_both_calls() {
    let (one, first) = (Effect::new("Twin"), line!());
    let (other, second) = (Effect::new("Twin"), line!());
    assert_eq!(lines(&mistakes(Content::builder().add(one).add(other))), [first, second]);
}

#[test]
fn a_number_that_is_not_finite_is_refused() {
    let (effect, line) = (Effect::new("E").duration(f64::NAN), line!());
    assert_eq!(lines(&mistakes(Content::builder().add(effect))), [line]);
}

#[test]
fn rust_can_extend_what_a_file_defines() {
    let file = "effects.Hit.modifiers = [{ attribute = 'Health', value = '-10 * level' }]";
    let child = Effect::new("Child").extends("Hit");
    let content =
        Content::builder().load_str("hit.toml", file).add(vitals()).add(child).build().unwrap();
    let mut world = World::new(content.clone());
    let mut actor = world.spawn();
    actor.grant_attributes_with(&[content.find("Vitals").unwrap()], &[]).unwrap();
    actor.apply(&Spec::new(content.find("Child").unwrap()).with_level(2.0)).unwrap();
    assert_eq!(actor.read().unwrap().attribute(content.find("Health").unwrap()), Some(80.0));
}
