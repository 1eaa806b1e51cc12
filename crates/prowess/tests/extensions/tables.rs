use std::sync::Arc;

use prowess::*;

struct Room {
    size: u32,
    exit: Option<Def<Room>>,
}

impl Definition for Room {
    const NOUN: &'static str = "room";
}

fn load(toml: &str) -> Result<Arc<Content>, ContentError> {
    let mut registry = Registry::new();
    registry.table("game.rooms", |keys| {
        Some(Room { exit: keys.optional("exit"), size: keys.required("size")? })
    });
    Content::builder().register(&registry).load_str("test.toml", toml).build()
}

#[test]
fn rows_name_and_extend_each_other_in_any_order() {
    let content = load(
        "[game.rooms]\nHall = { size = 9, exit = 'Attic' }\nAttic = { extends = 'Hall', size = 2 }",
    )
    .unwrap();
    let [attic, hall] = ["Attic", "Hall"].map(|name| content.find::<Def<Room>>(name).unwrap());
    let rooms = [attic, hall].map(|room| content.get(room).map(|room| (room.size, room.exit)));
    assert_eq!(rooms, [Ok((2, Some(attic))), Ok((9, Some(attic)))]);
    assert_eq!((content.name(hall), content.first::<Room>().unwrap().size), (Some("Hall"), 2));
}

#[test]
fn a_row_is_part_of_the_fingerprint_and_unknown_to_other_content() {
    let [small, large] =
        [1, 2].map(|size| load(&format!("game.rooms.Hall.size = {size}")).unwrap());
    assert_ne!(small.fingerprint(), large.fingerprint());
    let hall: Def<Room> = small.find("Hall").unwrap();
    assert_eq!(load("").unwrap().get(hall).err(), Some(Error::ForeignId("room")));
}

#[test]
fn mistakes_in_a_games_table_are_diagnosed() {
    let cases = [
        ("game.roms.Hall.size = 1", "game.rooms"),
        ("game.rooms.Hall = { size = 1, exit = 'Hal' }", "unknown room `Hal`"),
        ("game.rooms.Hall = { size = 1, colour = 2 }", "colour"),
        ("game.rooms.Hall = { size = 1, extends = 'Hall' }", "Hall"),
        ("game.rooms.Hall = 3", "table"),
        ("game.rooms = 3", "table"),
        ("game = 3", "game"),
    ];
    for (toml, word) in cases {
        let error = load(toml).unwrap_err().to_string();
        assert!(error.contains(word) && error.contains("test.toml:1"), "{error}");
    }
}
