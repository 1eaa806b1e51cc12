use crate::client::Client;
use crate::{Folder, SPELLS};

fn hover(client: &mut Client, file: &str, marked: &str) -> String {
    let cursor = client.point(file, marked);
    client.request("textDocument/hover", cursor).unwrap()["contents"]["value"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn an_ability_shows_its_numbers_for_each_of_its_ranks() {
    let text = hover(&mut Client::new(Folder::game()), "spells.toml", "B‸olt");
    let expected = "ability **Bolt**

| Rank | 1 | 2 | 3 |
| :-- | --: | --: | --: |
| base | 40 | 60 | 80 |
| damage | 60 | 80 | 100 |
| cost.Mana | 20 | 20 | 20 |
| cooldown | 5 | 5 | 5 |

```toml
[abilities.Bolt]
params";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn an_effect_that_grows_for_ever_shows_five_ranks() {
    let text = hover(&mut Client::new(Folder::game()), "spells.toml", "\"Bu‸rn\"");
    assert!(text.contains("| duration | 3 | 4 | 5 | 6 | 7 |\n| period | 1 |"), "{text}");
    assert!(text.contains("| Health (add) | -10 | -20 | -30 | -40 | -50 |\n"), "{text}");
}

#[test]
fn a_parameter_shows_its_own_row_and_an_attribute_its_comment() {
    let mut client = Client::new(Folder::game());
    let text = hover(&mut client, "spells.toml", "\"ba‸se + ");
    assert!(text.contains("| base | 40 | 60 | 80 |\n\n"), "{text}");
    let text = hover(&mut client, "spells.toml", "2 * Power‸");
    assert!(
        text.contains("| Power | 10 |\n\n```toml\n# Scales spells.\nPower = 10\n```"),
        "{text}"
    );
}

#[test]
fn numbers_from_before_an_error_say_so() {
    let mut client = Client::new(Folder::game());
    client.open("spells.toml", SPELLS);
    client.diagnostics("spells.toml", Some(1));
    client.open("broken.toml", "tags = [7]");
    let text = hover(&mut client, "spells.toml", "B‸olt");
    assert!(
        text.contains("| cooldown | 5 | 5 | 5 |\n\nThese are from before the errors."),
        "{text}"
    );
}

#[test]
fn names_and_comments_cannot_become_markup() {
    let text = "# ```\n[effects.'<b>[x]']\n";
    let text = hover(&mut Client::new(Folder::with(&[("a.toml", text)])), "a.toml", "<‸b>");
    assert!(text.starts_with("effect **\\<b\\>\\[x\\]**\n\n``````toml\n# ```\n"), "{text}");
}
