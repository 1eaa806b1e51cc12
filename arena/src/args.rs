//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use bevy::prelude::*;
use clap::ArgGroup;
use prowess_net::Conditions;
use prowess_net::udp::access::{ConnectArgs, ListenArgs};

const LISTENING: [&str; 3] = ["bind", "public_address", "insecure"];
const HOSTS_CHOICES: [&str; 4] = ["listening", "bots", "warm_up", "mode"];

/// A third-person shooter that shows the Prowess shooter kit. With no options, you play against bots.
#[derive(clap::Parser)]
#[command(version)]
#[command(group(ArgGroup::new("listening").args(LISTENING).multiple(true).requires("host")))]
#[command(group(ArgGroup::new("online").args(["host", "connect", "token_file"])))]
#[command(group(ArgGroup::new("joining").args(["connect", "token_file"]).conflicts_with_all(HOSTS_CHOICES)))]
#[command(mut_arg("key_file", |arg| arg.requires("online").conflicts_with("token_file")))]
pub struct Args {
    /// Let others join your match
    #[arg(long)]
    pub host: bool,
    #[command(flatten)]
    pub server: ConnectArgs,
    /// Play against bots over a simulated network, as in rtt=150,jitter=10,loss=3
    #[arg(long, value_name = "CONDITIONS", conflicts_with_all = ["online", "listening"])]
    pub net: Option<Conditions>,
    #[command(flatten)]
    pub access: ListenArgs,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=63))]
    pub bots: u32,
    /// Seconds of warm-up before each game [default: the mode's with --host, or else 0]
    #[arg(long, value_name = "S", value_parser = number_in(0.0..=3600.0))]
    pub warm_up: Option<f32>,
    /// A file or folder of content to play instead of the stock content
    #[arg(long, value_name = "DIR")]
    pub content: Option<PathBuf>,
    /// The mode to play, instead of the content's first
    #[arg(long, value_name = "NAME")]
    pub mode: Option<String>,
    /// The size of the window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// How much to ask of the graphics card
    #[arg(long, value_enum, default_value = "high")]
    pub quality: Quality,
    /// A factor on how fast the view turns
    #[arg(long, value_name = "X", default_value = "1", value_parser = number_in(0.01..=100.0))]
    pub sensitivity: f32,
    /// From 0 to 1
    #[arg(long, value_name = "X", default_value = "0.6", value_parser = number_in(0.0..=1.0))]
    pub volume: f32,
    /// Print what your player does, and what the server makes of it
    #[arg(long)]
    pub log: bool,
}

#[derive(Resource, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    /// No shadows, bloom or antialiasing
    Low,
    /// With all three
    High,
}

fn number_in(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (180..=8192).contains(side));
    let size =
        text.split_once('x').and_then(|(width, height)| Some(uvec2(side(width)?, side(height)?)));
    size.ok_or("expected a width and a height from 180 to 8192, as in 1280x720")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn accepts(line: &str) -> bool {
        Args::try_parse_from(["arena"].into_iter().chain(line.split_whitespace())).is_ok()
    }

    #[test]
    fn each_way_to_play_takes_its_own_options() {
        for line in [
            "",
            "--net rtt=150,loss=3 --bots 0",
            "--host --bind 0.0.0.0:7777 --insecure",
            "--host --key-file key --warm-up 5",
            "--connect 127.0.0.1:7777 --key-file key",
            "--token-file token",
        ] {
            assert!(accepts(line), "{line}");
        }
    }

    #[test]
    fn options_that_would_do_nothing_are_refused() {
        for line in [
            "--insecure",
            "--key-file key",
            "--bind 127.0.0.1:1",
            "--host --connect 127.0.0.1:7777",
            "--host --net rtt=1",
            "--net rtt=1 --insecure",
            "--connect 127.0.0.1:7777 --bots 3",
            "--connect 127.0.0.1:7777 --bind 127.0.0.1:1",
            "--token-file token --bots 3",
            "--token-file token --key-file key",
            "--token-file token --connect 127.0.0.1:7777",
            "--size 0x0",
            "--volume NaN",
        ] {
            assert!(!accepts(line), "{line}");
        }
    }
}
