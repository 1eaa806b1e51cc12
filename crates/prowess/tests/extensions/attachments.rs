use crate::support::Game;

#[test]
fn an_attachment_is_replaced_by_type_and_is_not_state() {
    let mut world = Game::new("").world;
    let (before, checksum) = (world.snapshot(), world.checksum());
    assert_eq!(world.view().attached::<u32>(), None);
    world.attach(1u32);
    world.attach("other");
    world.attach(2u32);
    assert_eq!(world.checksum(), checksum);
    world.restore(&before).unwrap();
    assert_eq!((world.view().attached(), world.view().attached()), (Some(&2u32), Some(&"other")));
}

#[test]
fn a_cloned_world_has_its_own_copy_of_an_attachment() {
    let mut world = Game::new("").world;
    world.attach(1u32);
    let copy = world.clone();
    *world.attached_mut::<u32>().unwrap() = 5;
    assert_eq!([&world, &copy].map(|w| w.view().attached::<u32>()), [Some(&5), Some(&1)]);
}
