//! Keeps the README and the manual true.
//!
//! Every `toml` block must load without a warning, and its scenario must pass. A block marked
//! `toml fragment` is skipped. One that starts with a comment such as `# frost.toml` can be included
//! under that name by the later blocks of its page, and a page that shows its report must show the
//! real one.

#![cfg(feature = "load")]

use std::fs;
use std::path::{Path, PathBuf};

use prowess::scenario::RunOptions;
use prowess::{Content, MemoryFiles};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

struct Page {
    /// From the root of the repository.
    path: PathBuf,
    text: String,
}

struct Block {
    line: usize,
    language: String,
    text: String,
}

impl Page {
    fn all() -> Vec<Self> {
        let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
        let manual = manual.map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
        let paths = manual.filter(|path| path.extension().is_some_and(|own| own == "md"));
        paths.chain(["README.md".into()]).map(Self::read).collect()
    }

    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(Path::new(ROOT).join(&path)).unwrap();
        Self { text: text.replace("\r\n", "\n"), path }
    }

    fn blocks(&self) -> Vec<Block> {
        let (mut lines, mut blocks) = (self.text.lines().zip(1..), Vec::new());
        while let Some((fence, line)) = lines.find(|(text, _)| text.starts_with("```")) {
            let body = lines.by_ref().map(|(text, _)| text).take_while(|&text| text != "```");
            let text = Vec::from_iter(body).join("\n");
            blocks.push(Block { line, language: fence[3..].into(), text });
        }
        blocks
    }
}

impl Block {
    fn file_name(&self) -> Option<&str> {
        self.text.lines().next()?.strip_prefix("# ").filter(|name| name.ends_with(".toml"))
    }
}

#[test]
fn every_toml_block_loads_and_its_scenario_passes() {
    let mut scenarios_run = 0;
    for page in Page::all() {
        let mut files = MemoryFiles::new();
        for block in page.blocks().iter().filter(|block| block.language == "toml") {
            let place = format!("the block at {}:{}", page.path.display(), block.line);
            let name = block.file_name().unwrap_or("block.toml");
            files.insert(name, block.text.clone().into_bytes());
            let loaded = Content::builder().load_from(&files, name).build_with_scenarios();
            let (content, scenarios) = loaded.unwrap_or_else(|error| panic!("{place}:\n{error}"));
            assert!(content.warnings().is_empty(), "{place}: {:?}", content.warnings());
            for scenario in scenarios {
                let report = scenario.run_with(RunOptions::new().with_sync_test(true)).unwrap();
                assert!(report.passed(), "{place}:\n{report}");
                if page.text.contains(&format!("PASSED {name}")) {
                    let is_current = page.text.contains(&report.to_string());
                    assert!(is_current, "{place} now prints:\n{report}");
                }
                scenarios_run += 1;
            }
        }
    }
    assert!(scenarios_run > 0);
}
