//! `prowess serve`.

#[cfg(feature = "agones")]
mod agones;
mod args;
mod exporter;
mod fleet;
mod game_loop;
mod logs;
mod metrics;
mod pacer;
mod stopping;
mod telemetry;

pub(crate) use args::ServeArgs;
pub(super) use fleet::FleetError;
use game_loop::GameLoop;
use metrics::Metrics;
pub(crate) use pacer::Pacer;
use prowess::Registry;
use prowess_inspect::Inspector;
use prowess_inspect::http::HttpServer;
use prowess_net::udp::UdpServer;
use prowess_shooter::host::Census;
use telemetry::Telemetry;

use super::Failure;
use super::signals::StopRequest;
use crate::Status;
use crate::console::Console;
use crate::replay::Setup;

pub(crate) fn serve(args: &ServeArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    run(args, registry, console).unwrap_or_else(|failure| failure.report(console))
}

fn run(
    args: &ServeArgs,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Result<Status, Failure> {
    let signal = StopRequest::listen().map_err(Failure::Signals)?;
    let Some((content, mode)) = args.content.load(registry, console) else {
        return Ok(Status::BadInput);
    };
    let (metrics, published) = Metrics::new();
    let telemetry = Telemetry::new(&metrics, args.status_every);
    let (fleet, listen) = (args.fleet.clone(), args.listen.clone());
    // A sidecar may be slow to answer, and a key may come through a pipe.
    let access = signal.wait_for(move || -> Result<_, Failure> {
        let fleet = fleet.join()?;
        Ok((listen.options_behind(fleet.public_addresses())?, fleet))
    });
    let Some((options, fleet)) = access.map_err(Failure::Thread)?.transpose()? else {
        args.logs.relay(console, &metrics.dropped_log_lines, || telemetry.stop_before_start())?;
        return Ok(Status::Success);
    };
    let setup = args.setup()?;
    let (mut server, host) = setup.start(content, mode)?;
    let udp =
        UdpServer::bind(args.listen.bind(), options.with_max_clients(args.max_clients.into()))?;
    let exporter = args.metrics.map(|address| exporter::start(address, published)).transpose()?;
    let options = |port| crate::inspect::options("Server").with_port(port);
    let inspector = args.inspect.map(options).map(Inspector::start).transpose()?;
    inspector.iter().for_each(|_| crate::inspect::trace_refusals(server.world_mut()));
    let recorder = args.record.start(&args.content, mode, Setup::Server(setup), server.world())?;
    announce(&udp, exporter.as_ref(), console);
    inspector.iter().for_each(|inspector| crate::inspect::announce(inspector, console));

    let stopping = args.stop.rules(signal, args.fleet.is_managed());
    let mut game = GameLoop { server, host, udp, recorder, inspector, telemetry, stopping, fleet };
    let (server, result, recording) =
        args.logs.relay(console, &metrics.dropped_log_lines, move || {
            let result = game.play();
            let GameLoop { mut server, udp, recorder, mut fleet, .. } = game;
            // First, since closing changes the world.
            let recording = recorder.map(|recorder| recorder.end(server.world()));
            udp.close(&mut server);
            // Last, since the fleet may end the process as soon as it gets Shutdown.
            (server, result.and(fleet.shut_down().map_err(Failure::from)), recording)
        })?;

    let (world, census) = (server.world(), Census::of(server.world().view()));
    console.field("ticks", world.tick());
    console.field("checksum", format!("{:016x}", world.checksum()));
    console.field("players", census.players);
    console.field("actors", census.actors);
    console.field("joins", metrics.joins.get());
    console.field("kills", metrics.kills.get());
    console.field("faults", metrics.faults.get());
    let status =
        recording.map_or(Status::Success, |(path, ended)| console.wrote("recording", &path, ended));
    result.and(Ok(status))
}

fn announce(udp: &UdpServer, exporter: Option<&HttpServer>, console: &mut Console<'_>) {
    let admits = match udp.is_secure() {
        true => "clients need a token",
        false => "no key: anyone who can reach it may join",
    };
    console.text(format_args!("listening on {} ({admits})", udp.address()));
    console.field("address", udp.address().to_string());
    if let Some(exporter) = exporter {
        console.text(format_args!("metrics at http://{}/metrics", exporter.address()));
        console.field("metrics", exporter.address().to_string());
    }
}
