//! `prowess replay`, and the recordings that it plays.

mod file;
mod frames;
mod inspect;
mod playback;
mod recorder;
mod states;
mod writer;

use std::path::{Path, PathBuf};

use file::{ReadError, Reader};
pub(crate) use frames::Setup;
use frames::{Frame, Header};
pub(crate) use inspect::{Recorded, is_recording};
use playback::Playback;
use prowess::save::Difference;
use prowess::{Registry, World};
pub(crate) use recorder::{RecordArgs, Recorder};
use serde_json::json;
use states::States;

use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;
use crate::html_report::ReportArgs;

#[derive(clap::Args)]
pub(crate) struct ReplayArgs {
    /// What `--record` wrote
    file: PathBuf,
    /// Where the recorded content is now, if it has moved
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(flatten)]
    page: ReportArgs,
}

/// Where a replay stopped.
enum Ending {
    Reproduced,
    /// With the tick of the check before, which passed.
    Diverged(Option<Difference>, u64),
    Unreadable(ReadError),
}

pub(crate) fn replay(args: &ReplayArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let Some((mut reader, mut playback)) =
        open(&args.file, args.content.as_deref(), registry, console)
    else {
        return Status::BadInput;
    };
    let mut page = args.page.collector();
    if let Some(page) = &mut page {
        playback.names().into_iter().for_each(|(player, name)| page.name(player, name));
    }
    let ending = play(&mut reader, &mut playback, |playback, arrivals| {
        playback.step(arrivals, |_, _| ()).or(Err(ReadError::Damaged))?;
        page.iter_mut().for_each(|page| page.watch(playback.world().view(), playback.events()));
        Ok(())
    });
    let ending = ending.unwrap_or_else(Ending::Unreadable);
    let (world, title) = (playback.world(), format!("Replay of {}", args.file.display()));
    let (status, verdict) = print_result(&ending, args, world, console);
    let is_good = status == Status::Success;
    page.iter_mut().filter(|_| !is_good).for_each(|page| page.note(world.now(), verdict.clone()));
    let run = page.map(|page| page.finish(world.content(), &title, &verdict, is_good));
    status.max(args.page.write(run, console))
}

/// Gives nothing if the input is bad, and says why.
fn open(
    file: &Path,
    moved_content: Option<&Path>,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Option<(Reader, Playback)> {
    let name = file.display();
    let opened = Reader::open(file).and_then(|mut reader| Ok((reader.read()?, reader)));
    let (Header { version, fingerprint, content, mode, setup }, reader) =
        opened.map_err(|error| console.error(format_args!("`{name}` {error}"))).ok()?;
    if version != env!("CARGO_PKG_VERSION") {
        console.error(format_args!("`{name}` needs version {version} of Prowess, which made it"));
        return None;
    }
    let source = ContentArgs::new(moved_content.unwrap_or(content.as_ref()).into(), mode);
    let loaded = source.load(registry, console);
    let Some((loaded, mode)) = loaded.filter(|(loaded, _)| loaded.fingerprint() == fingerprint)
    else {
        console.error(format_args!(
            "`{name}` needs the content and registrations that it was recorded with, from \
             `{content}`; give `--content DIR` if that content is now elsewhere"
        ));
        return None;
    };
    let playback = Playback::new(setup, loaded, mode);
    let playback =
        playback.map_err(|error| console.error(format_args!("`{name}` cannot be played: {error}")));
    Some((reader, playback.ok()?))
}

/// `step` plays one tick, given what arrived before it.
fn play<E: From<ReadError>>(
    reader: &mut Reader,
    playback: &mut Playback,
    mut step: impl FnMut(&mut Playback, &[u8]) -> Result<(), E>,
) -> Result<Ending, E> {
    let (mut states, mut last_good) = (States::default(), playback.world().tick());
    loop {
        match reader.read()? {
            Frame::Tick { arrivals } => step(playback, &arrivals)?,
            Frame::Check { checksum, changes } => {
                changes.into_iter().try_for_each(|change| states.apply(change))?;
                if playback.world().checksum() != checksum {
                    return Ok(Ending::Diverged(
                        states.first_difference(playback.world()),
                        last_good,
                    ));
                }
                last_good = playback.world().tick();
            }
            Frame::End => return Ok(reader.expect_end().and(Ok(Ending::Reproduced))?),
        }
    }
}

/// Prints the verdict, and returns it.
fn print_result(
    ending: &Ending,
    args: &ReplayArgs,
    world: &World,
    console: &mut Console<'_>,
) -> (Status, String) {
    let (tick, checksum) = (world.tick(), format!("{:016x}", world.checksum()));
    let moment = format!("tick {tick} ({:.2} s)", world.now().seconds());
    console.field("tick", tick);
    console.field("checksum", checksum.as_str());
    let (status, mut verdict) = match ending {
        Ending::Reproduced => {
            (Status::Success, format!("reproduced up to {moment}, checksum {checksum}"))
        }
        Ending::Diverged(Some(Difference { actor, field, ours, theirs, .. }), _) => {
            let actor = actor.map_or("the world".into(), |actor| format!("actor {actor}"));
            console.field(
                "difference",
                json!({ "in": actor, "field": field, "recorded": ours, "replayed": theirs }),
            );
            let place = if field.is_empty() { actor } else { format!("{field} of {actor}") };
            (
                Status::Failed,
                format!("{moment} differs in {place}: recorded {ours}, replayed {theirs}"),
            )
        }
        Ending::Diverged(None, _) => {
            let why = "in the world's own state, or in state that this build stores differently";
            (Status::Failed, format!("{moment} differs {why}"))
        }
        Ending::Unreadable(error) => {
            let name = args.file.display();
            (
                Status::BadInput,
                format!("`{name}` {error} after {moment}; nothing differed up to there"),
            )
        }
    };
    if let Ending::Diverged(_, last_good) = *ending
        && last_good + 1 < tick
    {
        console.field("last_good_tick", last_good);
        verdict += &format!("; the check before, of tick {last_good}, found no difference");
    }
    if status == Status::BadInput {
        console.error(&verdict)
    } else {
        console.text(&verdict)
    }
    (status, verdict)
}
