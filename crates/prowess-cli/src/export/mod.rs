//! `prowess export`.

mod draft;
mod edit;
mod grid;
mod migration;

use std::path::{Path, PathBuf};

use prowess::sheets::{ExportedRow, Section};
use prowess::{ContentError, Printable, Registry};

use crate::Status;
use crate::console::Console;
use crate::content::builder_for;
use crate::output::WriteError;
use draft::DraftFiles;
use grid::{Grid, SheetFormat};
use migration::Migration;

#[derive(clap::Args)]
pub(crate) struct ExportArgs {
    /// Files, folders and embedded content such as shooter:stock, which are loaded together
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write to this new .xlsx or .csv file instead of printing CSV
    #[arg(long, value_name = "FILE", value_parser = parse_out)]
    out: Option<(PathBuf, SheetFormat)>,
    /// Take the values out of the TOML files, which then include the sheet instead
    #[arg(long = "move", requires = "out")]
    moves: bool,
    /// Export just one kind of definition
    #[arg(long, value_name = "KIND")]
    only: Option<Only>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Only {
    Abilities,
    Effects,
}

#[derive(Debug, thiserror::Error)]
enum ExportError {
    #[error(transparent)]
    Content(#[from] ContentError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("cannot make the workbook: {0}")]
    Workbook(#[from] rust_xlsxwriter::XlsxError),
    #[error("cannot make the CSV: {0}")]
    Csv(#[from] csv::Error),
    #[error("cannot edit `{}`: {}", .0.display(), .1)]
    Unreadable(PathBuf, String),
    #[error("there is nothing to export: the content has no ability or effect")]
    Empty,
    #[error("there is nothing to move: no TOML file on disk sets a value that a sheet holds")]
    NothingToMove,
    #[error(
        "`{}` would be loaded with this content, which would then set each value twice; add \
         `--move` to take the values out of the files, or write the copy elsewhere",
        .0.display()
    )]
    InsideContent(PathBuf),
    #[error("the content would not be the same after the move, so nothing was changed{0}")]
    Changed(String),
}

fn parse_out(text: &str) -> Result<(PathBuf, SheetFormat), &'static str> {
    let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("csv") => Ok((text.into(), SheetFormat::Csv)),
        Some("xlsx") => Ok((text.into(), SheetFormat::Xlsx)),
        _ => Err("the name must end in .xlsx or .csv"),
    }
}

pub(crate) fn export(args: &ExportArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    match try_export(args, registry, console) {
        Ok(()) => return Status::Success,
        Err(ExportError::Content(error)) => console.diagnose(error.diagnostics()),
        Err(error) => console.error(error),
    }
    Status::BadInput
}

fn try_export(
    args: &ExportArgs,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Result<(), ExportError> {
    let (content, mut rows) = builder_for(&args.paths, registry).export()?;
    console.diagnose(content.warnings());
    rows.retain(|row| args.only.is_none_or(|only| row.section == Section::ALL[only as usize]));
    if rows.is_empty() {
        return Err(ExportError::Empty);
    }
    drop_unwritable(&mut rows, console);
    let Some((path, format)) = &args.out else {
        let csv = grid::to_csv(&Grid::all(&rows, &Default::default()))?;
        csv.lines().for_each(|line| console.document(Printable(line)));
        console.field("csv", csv);
        return Ok(());
    };
    if path.symlink_metadata().is_ok() {
        return Err(WriteError::Exists(path.clone()).into());
    }
    let mut draft = DraftFiles::new(path)?;
    let migration =
        args.moves.then(|| Migration::plan(&mut rows, &args.paths, draft.sheet())).transpose()?;
    let notes = migration.as_ref().map(|it| it.notes.clone()).unwrap_or_default();
    draft.set_sheet(format.write(&Grid::all(&rows, &notes))?);
    match migration {
        Some(it) => it.rehearse(&mut draft, &args.paths, registry, content.fingerprint())?,
        None if draft.load(&args.paths, registry).paths().any(|it| it == draft.sheet()) => {
            return Err(ExportError::InsideContent(path.clone()));
        }
        None => {}
    }
    let edited = draft.commit()?;
    let values = rows.iter().map(|row| row.cells.len()).sum::<usize>();
    console.text(format_args!("wrote {}: rows {}, values {values}", path.display(), rows.len()));
    let edited = Vec::from_iter(edited.iter().map(|path| path.display().to_string()));
    edited.iter().for_each(|file| console.text(format_args!("edited {file}")));
    console.field("file", path.display().to_string());
    console.field("rows", rows.len());
    console.field("values", values);
    console.field("edited", edited);
    Ok(())
}

fn drop_unwritable(rows: &mut [ExportedRow], console: &mut Console<'_>) {
    for row in rows {
        for cell in row.cells.extract_if(.., |cell| cell.value.is_none()) {
            let place = cell.location.map(|place| format!(" at {place}")).unwrap_or_default();
            let key = format!("{}.{}.{}", row.section.key(), row.name, cell.path.join("."));
            console.warning(format_args!(
                "`{key}`{place} is left out, since no cell can hold it exactly"
            ));
        }
    }
}
