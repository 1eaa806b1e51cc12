//! One of Unreal's files. What loads must mean the same once it is imported as TOML.

#![no_main]

use prowess::{AttributeId, Content, CurveId, MemoryFiles, Named, Tag};
use prowess_fuzz::{checks, play};

fn names<T: Named>(content: &Content) -> Vec<&str> {
    content.all::<T>().map(|(_, name)| name).collect()
}

fn samples(content: &Content) -> Vec<f64> {
    let curves = content.all::<CurveId>().filter_map(|(id, _)| content.curve(id));
    curves.flat_map(|curve| [-1.0, 0.5, 2.0, 1e9].map(|x| curve.sample(x))).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let name = ["data.ini", "data.csv", "data.json", "data"][usize::from(choice % 4)];
    let mut files = MemoryFiles::new();
    files.insert(name, bytes.to_vec());
    let content = match Content::builder().load_from(&files, name).build() {
        Ok(content) => content,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let mut world = play::new_world(&content);
    play::spawn(&mut world, None);
    checks::assert_usable(&mut world);
    assert!(samples(&content).iter().all(|value| value.is_finite()));

    // Only a file that turned out to be TOML has nothing to import.
    let Ok((toml, _)) = Content::builder().load_from(&files, name).import(None) else { return };
    let imported = Content::from_toml(&toml).unwrap();
    assert_eq!(names::<Tag>(&imported), names::<Tag>(&content));
    assert_eq!(names::<AttributeId>(&imported), names::<AttributeId>(&content));
    assert_eq!(samples(&imported), samples(&content));
});
