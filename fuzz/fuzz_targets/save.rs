//! Real saves and snapshots, edited and sealed again. What loads is played on.

#![no_main]

use prowess::save::Save;
use prowess::{Snapshot, World};
use prowess_fuzz::dice::{Dice, noise};
use prowess_fuzz::{checks, play, stages};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

struct Original {
    world: World,
    body: Value,
    /// The JSON pointer of every value in the body.
    places: Vec<String>,
}

thread_local! {
    static ORIGINALS: Vec<Original> = stages::busy_worlds().into_iter().map(Original::of).collect();
}

fn list_places(value: &Value, place: String, places: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items =
        value.as_array().into_iter().flatten().zip(0..).map(|(it, at)| (at.to_string(), it));
    for (key, inner) in fields.chain(items) {
        list_places(inner, format!("{place}/{key}"), places);
    }
    places.push(place);
}

impl Original {
    fn of(world: World) -> Self {
        let bytes = world.save().unwrap().to_bytes();
        let body = bytes.splitn(2, |&byte| byte == b'\n').last().unwrap();
        let (body, mut places) = (serde_json::from_slice(body).unwrap(), Vec::new());
        list_places(&body, String::new(), &mut places);
        Self { world, body, places }
    }

    fn edit(&self, body: &mut Value, dice: &mut Dice<'_>) -> Option<()> {
        let place = &self.places[dice.below(self.places.len())];
        let (value, key) = (body.pointer_mut(place)?, place.rsplit('/').next()?);
        match (dice.below(4), &mut *value) {
            (0, _) | (_, Value::String(_) | Value::Null) => {
                let namesakes = self.places.iter().filter(|other| other.ends_with(key));
                *value = self.body.pointer(dice.pick(namesakes)?)?.clone();
            }
            (_, Value::Bool(flag)) => *flag ^= true,
            (_, Value::Number(number)) if number.is_f64() => *value = dice.float().into(),
            (1, Value::Number(_)) => *value = dice.any::<i8>().into(),
            (_, Value::Number(_)) => {
                let edges =
                    [u32::MAX.into(), u64::MAX.into(), i64::MAX.into(), i128::from(i64::MIN)];
                let number: i128 = dice.pick(edges)? - dice.below(3) as i128;
                *value = serde_json::to_value(number).ok()?;
            }
            (1, Value::Array(items)) => items.push(dice.pick(items.iter())?.clone()),
            (_, Value::Array(items)) => _ = items.remove(dice.pick(0..items.len())?),
            (1, Value::Object(_)) => *value = Value::Null,
            (_, Value::Object(fields)) => _ = fields.remove(&dice.pick(fields.keys())?.clone()),
        }
        Some(())
    }

    fn edited_save(&self, dice: &mut Dice<'_>) -> Option<Save> {
        let mut body = self.body.clone();
        (0..=dice.below(4)).for_each(|_| _ = self.edit(&mut body, dice));
        let body = body.to_string();
        let (length, checksum) = (body.len(), xxh3_64(body.as_bytes()));
        let mut bytes = format!("prowess-save 1 {length} {checksum:016x}\n{body}").into_bytes();
        if dice.below(32) == 31 {
            bytes.splice(..dice.below(48), dice.bytes(48).iter().copied());
        }
        Save::from_bytes(&bytes).ok()
    }

    fn edited_snapshot(&self, dice: &mut Dice<'_>) -> Option<Snapshot> {
        let mut bytes = self.world.snapshot().to_bytes();
        bytes.truncate(bytes.len() - size_of::<u64>());
        (0..=dice.below(4)).for_each(|_| dice.damage(&mut bytes));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Snapshot::from_bytes(&bytes, self.world.content()).ok()
    }
}

fn run(originals: &[Original], dice: &mut Dice<'_>) -> Option<()> {
    let original = dice.pick(originals)?;
    let way = dice.below(8);
    // Loading under other content migrates all that it can.
    let mut world = if way == 0 { dice.pick(originals)? } else { original }.world.clone();
    let before = world.checksum();
    let is_loaded = match way {
        0..4 => world.load(&original.edited_save(dice)?).is_ok(),
        4 => world.load_actors(&original.edited_save(dice)?).is_ok(),
        _ => world.restore(&original.edited_snapshot(dice)?).is_ok(),
    };
    if !is_loaded {
        assert_eq!(world.checksum(), before);
        return None;
    }
    play::play(&mut world, 8, &mut Dice::new(&noise(dice.any::<u8>().into(), 384)));
    _ = world.save();
    checks::assert_finite(&world);
    world.spawn();
    world.step();
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    ORIGINALS.with(|originals| run(originals, &mut Dice::new(bytes)));
});
