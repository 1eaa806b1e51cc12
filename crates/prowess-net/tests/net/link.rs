//! The simulated network itself.

use std::time::Duration;

use prowess_net::{BadConditions, Conditions, Link};

const PACKETS: u32 = 20_000;

/// Sends a packet each millisecond. Gives the number and delay in milliseconds of each that comes.
fn arrivals(conditions: &str, stream: u64) -> Vec<(u32, u32)> {
    let (mut link, mut arrivals) = (Link::new(conditions.parse().unwrap(), stream), Vec::new());
    for at in 0..PACKETS + 1000 {
        let now = Duration::from_millis(at.into());
        if at < PACKETS {
            link.send(&at.to_le_bytes(), now);
        }
        while let Some(packet) = link.receive(now) {
            let number = u32::from_le_bytes(packet.try_into().unwrap());
            arrivals.push((number, at - number));
        }
    }
    arrivals
}

#[track_caller]
fn assert_share(count: usize, share: f64) {
    let measured = count as f64 / f64::from(PACKETS);
    assert!((measured - share).abs() < 0.02, "{measured} is not near {share}");
}

#[test]
fn a_clean_link_delivers_everything_in_order_after_half_the_round_trip() {
    assert_eq!(arrivals("rtt=200", 0), Vec::from_iter((0..PACKETS).map(|number| (number, 100))));
}

#[test]
fn the_seed_and_the_stream_alone_decide_what_happens() {
    let run = |seed, stream| {
        arrivals(&format!("jitter=50,loss=9,duplicate=9,reorder=9,seed={seed}"), stream)
    };
    assert!(run(1, 0) == run(1, 0) && run(1, 0) != run(2, 0) && run(1, 0) != run(1, 1));
}

#[test]
fn jitter_spreads_the_delay_evenly_around_its_mean() {
    let delays = Vec::from_iter(arrivals("rtt=200,jitter=40", 0).iter().map(|(_, delay)| *delay));
    assert!(delays.iter().all(|delay| (80..=120).contains(delay)));
    assert_share(delays.iter().filter(|&&delay| delay <= 90).count(), 0.25);
    assert_share(delays.iter().filter(|&&delay| delay <= 100).count(), 0.5);
}

#[test]
fn loss_duplication_and_reordering_come_at_their_rates() {
    assert_share(arrivals("loss=20", 0).len(), 0.8);
    assert_share(arrivals("duplicate=30", 0).len(), 1.3);
    assert_share(arrivals("reorder=10", 0).iter().filter(|(_, delay)| *delay > 0).count(), 0.1);
}

#[test]
fn bursts_have_their_mean_length_and_keep_the_rate_of_loss() {
    let arrivals = arrivals("loss=20,burst=5", 0);
    assert_share(arrivals.len(), 0.8);
    let bursts = arrivals.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
    assert_share(bursts * 5, 0.2);
}

#[test]
fn conditions_parse_from_any_subset_of_their_keys() {
    let parsed: Conditions = " loss = 5, rtt=200.5,seed=18446744073709551615,".parse().unwrap();
    let mut expected = Conditions::default();
    assert_eq!("".parse(), Ok(expected));
    (expected.loss, expected.round_trip, expected.seed) =
        (0.05, Duration::from_micros(200_500), u64::MAX);
    assert_eq!(parsed, expected);
}

#[test]
fn bad_conditions_are_refused_by_name() {
    for part in ["ping=5", "rtt", "=1"] {
        assert_eq!(part.parse::<Conditions>(), Err(BadConditions::UnknownKey(part.into())));
    }
    for part in ["rtt=-1", "rtt=1e99", "jitter=NaN", "loss=101", "loss=", "seed=1.5"] {
        let error = part.parse::<Conditions>().unwrap_err();
        assert!(matches!(&error, BadConditions::BadValue { part: named, .. } if named == part));
    }
}
