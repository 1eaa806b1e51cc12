//! The language server as an editor sees it, and renaming as the command does it.

mod client;
mod completion;
mod diagnostics;
mod examples;
mod hover;
mod navigation;
mod refusals;
mod rename;
mod saves;
mod sheets;

use std::fs;
use std::path::PathBuf;

use prowess::Registry;
use prowess_lsp::{Project, Rename, RenameError};

const STATS: &str = r#"tags = ["State.Wet", "State.Burning.Hot"]
constants.base_cost = 20
curves.Growth = { keys = [[1, 10], [3, 30]] }

[attribute_sets.Stats]
Health = 100
Mana = 50
# Scales spells.
Power = 10
"#;

const SPELLS: &str = r#"[effects.Burn]
duration = "2 + level"
period = 1
modifiers = [{ attribute = "Health", value = "-source.Power * level" }]

[abilities.Bolt]
params = { base = [40, 60, 80], damage = "base + 2 * Power" }
cost = { Mana = "base_cost" }
cooldown = 5
requires = "!State.Wet"
steps = [{ do = "commit" }, { do = "apply", effect = "Burn" }]
"#;

struct Folder {
    path: PathBuf,
    _guard: tempfile::TempDir,
}

impl Folder {
    /// Its name needs escapes in an address.
    fn with(files: &[(&str, &str)]) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let folder = Self { path: guard.path().join("my spëlls #1"), _guard: guard };
        fs::create_dir(&folder.path).unwrap();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn game() -> Self {
        Self::with(&[("stats.toml", STATS), ("spells.toml", SPELLS)])
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path.join(name)).unwrap()
    }

    fn project(&self) -> Project {
        Project::new(std::slice::from_ref(&self.path), &Registry::new())
    }

    /// `old` may start with its kind, as in `effects/Stun`.
    fn plan(&self, old: &str, new: &str) -> Result<Rename, RenameError> {
        let (kind, old) = old.split_once('/').map_or((None, old), |(kind, old)| (Some(kind), old));
        let project = self.project();
        let analysis = project.analyse();
        project.rename(&analysis, analysis.find(old, kind).unwrap(), new)
    }

    fn rename(&self, old: &str, new: &str) {
        self.plan(old, new).unwrap_or_else(|error| panic!("{old}: {error}")).write().unwrap();
    }
}
