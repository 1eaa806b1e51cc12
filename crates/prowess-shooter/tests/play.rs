//! Whole matches between bots.

use prowess::{TickRate, Time};
use prowess_shooter::Shooter;
use prowess_shooter::game::{MatchState, Outcome};
use prowess_shooter::pawns::Player;
use prowess_shooter::play::{BotMatch, NetStats, PlayError, PlayOptions};

const MODES: &str = r#"
    [shooter.modes.Brief]
    extends = "TeamDeathmatch"
    warm_up = 1
    large_limits = { kills = 2, seconds = 120 }
"#;

fn start(options: PlayOptions) -> Result<BotMatch, PlayError> {
    let content = Shooter::new().stock_builder().load_str("modes.toml", MODES).build().unwrap();
    let mode = content.find("Brief").unwrap();
    BotMatch::new(content, mode, options)
}

fn play(options: PlayOptions) -> BotMatch {
    let mut game = start(options).unwrap();
    while !game.is_over() {
        game.step();
        assert_eq!(game.events().faults(), []);
    }
    assert_eq!(game.stats().refused_inputs, 0);
    game
}

fn lasting(seconds: f64, bots: u32) -> PlayOptions {
    PlayOptions::new().with_length(Time::from_seconds(seconds)).with_bots(bots)
}

fn over(conditions: &str, options: PlayOptions) -> PlayOptions {
    options.with_network(conditions.parse::<prowess_net::Conditions>().unwrap())
}

#[track_caller]
fn measure(conditions: &str, options: PlayOptions) -> NetStats {
    let network = play(over(conditions, options)).stats().network.unwrap();
    assert!(network.hits_predicted >= 20 && network.clients_absent == 0, "{network:?}");
    network
}

#[test]
fn with_no_length_a_match_ends_with_the_winning_kill() {
    let game = play(PlayOptions::new());
    let Some(Outcome::Victory(team)) = game.outcome() else { panic!("{:?}", game.outcome()) };
    assert_eq!(MatchState::of(game.world().view()).unwrap().scores[team.0 as usize], 2);
}

#[test]
fn with_a_length_a_match_passes_the_score_limit_and_counts_what_happened() {
    let game = play(lasting(20.0, 16));
    let (statistics, world) = (game.stats(), game.world().view());
    assert_eq!((statistics.ticks, game.outcome()), (20 * 60, None));
    assert!(MatchState::of(world).unwrap().scores.iter().any(|&score| score > 2));

    let deaths: u32 = world.with::<Player>().map(|(_, player)| player.deaths).sum();
    let is_down = |&player: &_| {
        use prowess_shooter::pawns::{Life, life};
        life(world.actor(player).unwrap()) != Some(Life::Alive)
    };
    assert_eq!(statistics.kills, u64::from(deaths));
    assert_eq!(
        statistics.respawns,
        statistics.kills - game.players().filter(is_down).count() as u64
    );
    assert!(statistics.shots > statistics.kills && statistics.respawns > 0, "{statistics:?}");
}

#[test]
fn connecting_takes_none_of_the_match_s_time() {
    let options = lasting(0.5, 2).with_tick_rate(TickRate::new(30).unwrap());
    let mut game = start(over("rtt=300", options)).unwrap();
    assert_eq!(game.world().now(), Time::ZERO);
    assert_eq!(game.stats().network.unwrap().clients_absent, 0);
    while !game.is_over() {
        game.step();
    }
    assert_eq!((game.stats().ticks, game.world().now()), (15, Time::from_seconds(0.5)));
}

#[test]
fn the_seed_decides_the_checksum() {
    for options in [lasting(2.0, 3), over("rtt=80,jitter=20,loss=5", lasting(2.0, 3))] {
        let [first, again, other] =
            [1, 1, 2].map(|seed| play(options.clone().with_seed(seed)).stats().checksum);
        assert_eq!(first, again);
        assert_ne!(first, other);
    }
}

#[test]
fn sixteen_clients_get_their_hits_confirmed_within_the_bandwidth() {
    let network = measure("rtt=100,jitter=10", lasting(8.0, 16));
    assert!(network.hits_confirmed * 100 >= network.hits_predicted * 99, "{network:?}");
    // Twenty frames a second cost this much in headers alone.
    let headers = 20.0 * 55.0 * 8.0 / 1000.0;
    assert!(network.down_kbit_per_client > headers, "{network:?}");
    assert!(network.down_kbit_busiest_client <= 64.0, "{network:?}");
    assert!(network.up_kbit_per_client <= 32.0, "{network:?}");
}

#[test]
fn most_hits_are_confirmed_on_a_bad_network() {
    let network = measure("rtt=250,jitter=40,loss=5", lasting(12.0, 8));
    assert!(network.hits_confirmed * 100 >= network.hits_predicted * 95, "{network:?}");
}

#[test]
fn hits_from_further_back_than_the_server_rewinds_count_as_unconfirmed() {
    let network = measure("rtt=1000", lasting(12.0, 8));
    assert!(network.hits_confirmed * 100 < network.hits_predicted * 95, "{network:?}");
}

#[test]
fn absurd_sizes_are_refused() {
    for bots in [0, PlayOptions::MAX_BOTS + 1] {
        assert_eq!(start(lasting(1.0, bots)).err(), Some(PlayError::BadBotCount(bots)));
    }
    for seconds in [-1.0, 0.0, 1e9] {
        assert_eq!(start(lasting(seconds, 2)).err(), Some(PlayError::BadLength));
    }
}
