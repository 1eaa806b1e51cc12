//! The server's game loop. Nothing in it waits for a scraper, a browser, a sidecar or the reader of the log.

use std::time::Instant;

use prowess_inspect::Inspector;
use prowess_net::Server;
use prowess_net::udp::{Arrival, UdpError, UdpServer};
use prowess_shooter::host::Host;

use super::fleet::Fleet;
use super::pacer::Pacer;
use super::stopping::{StopConditions, StopReason};
use super::telemetry::Telemetry;
use crate::online::Failure;
use crate::replay::Recorder;

pub(super) struct GameLoop<'a> {
    pub(super) server: Server,
    pub(super) host: Host,
    pub(super) udp: UdpServer,
    pub(super) recorder: Option<Recorder>,
    pub(super) inspector: Option<Inspector>,
    pub(super) telemetry: Telemetry<'a>,
    pub(super) stopping: StopConditions,
    pub(super) fleet: Box<dyn Fleet>,
}

impl GameLoop<'_> {
    pub(super) fn play(&mut self) -> Result<(), Failure> {
        self.telemetry.start(&self.udp, &self.server);
        let result = self.play_until_stopped();
        self.telemetry.stop(*result.as_ref().unwrap_or(&StopReason::Error), &self.server);
        result.map(drop)
    }

    fn play_until_stopped(&mut self) -> Result<StopReason, Failure> {
        self.fleet.ready(&self.stopping.signal)?;
        let mut pacer = Pacer::new(self.server.world().view().tick_rate());
        loop {
            if let Some(reason) = self.stopping.reason(&self.server) {
                return Ok(reason);
            }
            pacer.wait().into_iter().for_each(|lost| self.telemetry.stall(lost));
            let began = Instant::now();
            self.fleet.heartbeat();
            self.receive()?;
            // The match waits for its players, so that they get the whole of its warm-up.
            if self.may_tick() && self.fleet.is_allocated() {
                self.tick();
                self.telemetry.tick_took(began.elapsed());
            }
            self.telemetry.transport(&self.udp);
        }
    }

    fn receive(&mut self) -> Result<(), UdpError> {
        self.udp.receive_with(|client, arrival| {
            if arrival == Arrival::Connected {
                self.fleet.allocate();
            }
            match &mut self.recorder {
                Some(recorder) => recorder.deliver(client, arrival, &mut self.server),
                None => arrival.deliver(client, &mut self.server),
            }
        })
    }

    fn may_tick(&mut self) -> bool {
        const RECORDED: &str =
            "the match is being recorded, and a replay would not repeat the change";
        match (&self.inspector, &self.recorder) {
            (None, _) => true,
            (Some(inspector), None) => inspector.begin_tick(self.server.world_mut()),
            (Some(inspector), Some(_)) => {
                inspector.begin_read_only_tick(self.server.world(), RECORDED)
            }
        }
    }

    fn tick(&mut self) {
        let Self { server, host, udp, recorder, inspector, telemetry, .. } = self;
        host.step(server);
        udp.send(server);
        telemetry.record(host, server);
        if let Some(error) = recorder.as_mut().and_then(|it| it.end_tick(server.world())) {
            telemetry.fault(format_args!("the recording has stopped: {error}"));
        }
        inspector.iter().for_each(|inspector| inspector.watch(server.world(), server.events()));
        server.clear_events();
    }
}
