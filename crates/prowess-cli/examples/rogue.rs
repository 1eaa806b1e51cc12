//! A game's own copy of the command, which knows the game's step and its embedded content.
//!
//! Try `cargo run -p prowess-cli --example rogue -- match --seconds 10`.

use prowess::{AttributeId, Error, Flow, Formula, Op, Registry, Step, StepContext};
use prowess_cli::Cli;

const CONTENT: &str = r#"
include = ["shooter:stock"]
attribute_sets.Purse.Gold = 0
abilities.Pilfer.steps = [{ do = "rogue.earn", coins = "5 * level", purse = "Gold" }]
"#;

struct Earn {
    coins: Formula,
    purse: AttributeId,
}

impl Step for Earn {
    type State = ();

    fn run(&self, context: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
        let coins = context.value(&self.coins)?;
        context.owner_mut().modify(self.purse, Op::Add, coins)?;
        Ok(Flow::Next)
    }
}

pub(crate) fn cli() -> Cli {
    let mut registry = Registry::new();
    registry.files("rogue.stock", [("rogue.toml", CONTENT)]).step("rogue.earn", |keys| {
        Some(Earn { coins: keys.required("coins")?, purse: keys.required("purse")? })
    });
    registry.describe(
        "rogue.earn: Adds to the owner's money.
           coins: How much.
           purse: The attribute that holds it.",
    );
    Cli::new()
        .with_name("rogue")
        .with_version("2.5.0")
        .with_registry(registry)
        .with_content("rogue:stock")
}

fn main() -> std::process::ExitCode {
    cli().main()
}
