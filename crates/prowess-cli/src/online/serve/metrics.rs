//! What a server counts. Names and labels are a contract with dashboards.

use std::sync::atomic::{AtomicU64, Ordering};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};
use prowess_net::Disconnect;
use prowess_net::udp::{ConnectRefusal, Traffic};

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;

/// In seconds. Two of them are the length of a tick at 60 and at 30 Hz.
const TICK_BUCKETS: [f64; 11] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.0333, 0.1, 0.25];

pub(super) struct Metrics {
    pub(super) tick_seconds: Histogram,
    pub(super) ticks: Counter,
    pub(super) stalled_seconds: Counter<f64, AtomicU64>,
    pub(super) clients: Gauge,
    pub(super) players: Gauge,
    pub(super) actors: Gauge,
    pub(super) joins: Counter,
    pub(super) kills: Counter,
    pub(super) games: Counter,
    pub(super) faults: Counter,
    pub(super) dropped_log_lines: Counter,
    leaves: ByReason,
    refusals: ByReason,
    sent_bytes: Counter,
    sent_packets: Counter,
    received_bytes: Counter,
    received_packets: Counter,
}

impl Metrics {
    /// The registry shows the same values.
    pub(super) fn new() -> (Self, Registry) {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("prowess");
        let (all, tick_seconds) = (&mut registry, Histogram::new(TICK_BUCKETS));
        all.register("tick_duration_seconds", "The work of one tick", tick_seconds.clone());
        let metrics = Self {
            tick_seconds,
            ticks: add(all, "ticks", "Ticks that were run"),
            stalled_seconds: add(all, "stalled_seconds", "Time lost to stalls, and not made up"),
            clients: add(all, "clients", "Clients that are playing"),
            players: add(all, "players", "Players, bots included"),
            actors: add(all, "actors", "Actors of every kind"),
            joins: add(all, "joins", "Clients that were given a player"),
            kills: add(all, "kills", "Eliminations"),
            games: add(all, "games", "Games that came to a result"),
            faults: add(all, "faults", "Mistakes in content or rules, and failed recordings"),
            dropped_log_lines: add(all, "dropped_log_lines", "Lines that the log had no room for"),
            leaves: add(all, "leaves", "Connections that ended"),
            refusals: add(all, "refused_requests", "Requests to connect that were refused"),
            sent_bytes: add(all, "sent_bytes", "Bytes sent, with all headers"),
            sent_packets: add(all, "sent_packets", "UDP datagrams sent"),
            received_bytes: add(all, "received_bytes", "Bytes received, with all headers"),
            received_packets: add(all, "received_packets", "UDP datagrams received"),
        };
        (metrics, registry)
    }

    /// Counts it, and returns its label.
    pub(super) fn count_leave(&self, reason: Disconnect) -> &'static str {
        let label = match reason {
            Disconnect::Left => "left",
            Disconnect::TimedOut => "timed_out",
            Disconnect::Kicked => "kicked",
            Disconnect::OtherProtocol { .. } => "other_protocol",
            Disconnect::OtherContent { .. } => "other_content",
            Disconnect::Malformed => "malformed",
            Disconnect::Oversized => "oversized",
            Disconnect::Flooding => "flooding",

            _ => "other",
        };
        self.leaves.get_or_create(&[("reason", label)]).inc();
        label
    }

    /// Counts it, and returns its label.
    pub(super) fn count_refusal(&self, reason: ConnectRefusal) -> &'static str {
        let label = match reason {
            ConnectRefusal::OtherKey => "other_key",
            ConnectRefusal::OtherAddress => "other_address",
            ConnectRefusal::Expired => "expired",
            ConnectRefusal::Used => "used",
            ConnectRefusal::BeforeStart => "before_start",
            ConnectRefusal::Early => "early",
            ConnectRefusal::IdInUse => "id_in_use",
            ConnectRefusal::Full => "full",
            _ => "other",
        };
        self.refusals.get_or_create(&[("reason", label)]).inc();
        label
    }

    pub(super) fn set_traffic(&self, traffic: Traffic) {
        let set = |counter: &Counter, total| counter.inner().store(total, Ordering::Relaxed);
        set(&self.sent_bytes, traffic.bytes_sent);
        set(&self.sent_packets, traffic.datagrams_sent);
        set(&self.received_bytes, traffic.bytes_received);
        set(&self.received_packets, traffic.datagrams_received);
    }
}
