//! The loop that ticks. Nothing in it waits for a scraper, a sidecar or the reader of the log.

use std::time::Instant;

use prowess_net::Server;
use prowess_net::udp::{Arrival, UdpError, UdpServer};
use prowess_shooter::host::Host;

use super::fleet::Fleet;
use super::journal::Journal;
use super::pacer::Pacer;
use super::stopping::{StopReason, Stopping};
use crate::online::Failure;
use crate::replay::Recorder;

pub(super) struct GameLoop<'a> {
    pub(super) server: Server,
    pub(super) host: Host,
    pub(super) udp: UdpServer,
    pub(super) recorder: Option<Recorder>,
    pub(super) journal: Journal<'a>,
    pub(super) stopping: Stopping,
    pub(super) fleet: Box<dyn Fleet>,
}

impl GameLoop<'_> {
    pub(super) fn play(&mut self) -> Result<(), Failure> {
        self.journal.start(&self.udp, &self.server);
        let result = self.play_until_stopped();
        self.journal.stop(*result.as_ref().unwrap_or(&StopReason::Error), &self.server);
        result.map(drop)
    }

    fn play_until_stopped(&mut self) -> Result<StopReason, Failure> {
        self.fleet.ready(&self.stopping.signal)?;
        let mut pacer = Pacer::new(self.server.world().view().tick_rate());
        loop {
            if let Some(reason) = self.stopping.reason(&self.server) {
                return Ok(reason);
            }
            pacer.wait().into_iter().for_each(|lost| self.journal.stall(lost));
            let began = Instant::now();
            self.fleet.beat();
            self.receive()?;
            // The match waits for its players, so that they get the whole of its warm-up.
            if self.fleet.is_allocated() {
                self.tick();
                self.journal.tick_took(began.elapsed());
            }
            self.journal.transport(&self.udp);
        }
    }

    fn receive(&mut self) -> Result<(), UdpError> {
        self.udp.receive_with(|client, arrival| {
            if arrival == Arrival::Connected {
                self.fleet.allocate();
            }
            self.recorder.iter_mut().for_each(|recorder| recorder.note(client, arrival));
            arrival.deliver(client, &mut self.server);
        })
    }

    fn tick(&mut self) {
        let Self { server, host, udp, recorder, journal, .. } = self;
        host.step(server);
        udp.send(server);
        journal.record(host, server);
        if let Some(error) = recorder.as_mut().and_then(|it| it.end_tick(server.world())) {
            journal.fault(format_args!("the recording has stopped: {error}"));
        }
        server.clear_events();
    }
}
