//! A client's player and a server-side enemy, 10 m apart on flat ground.

use std::time::Duration;

use prowess::*;
use prowess_net::{Client, ClientId, ClientOptions, Server, ServerOptions, Session};
use prowess_shooter::game;
use prowess_shooter::items::{self, QuickBar};
use prowess_shooter::movement::{Angle, Controls, Pose};
use prowess_shooter::pawns::Controller;
use prowess_shooter::{Shooter, server_options, weapons};

/// A gun with no spread and no sweep, so that only the aim and the moment decide a hit.
const NEEDLE: &str = r#"
[shooter.items.Needle]
stats = { "Ammo.Magazine" = 50, "Ammo.Loaded" = 50 }
equipment = { ability_sets = ["SemiAutomatic"] }
ranged = { damage = 1, interval = 0.12, fire_cue = "Cue.Fire.Pistol" }
"#;

pub struct Duel {
    pub session: Session,
    pub client: ClientId,
    pub shooter: ActorId,
    pub victim: ActorId,
}

impl Duel {
    pub fn new(net: &str) -> Self {
        Self::with(net, server_options(), ClientOptions::new())
    }

    pub fn with(net: &str, server: ServerOptions, client: ClientOptions) -> Self {
        let content =
            Shooter::new().stock_builder().load_str("needle.toml", NEEDLE).build().unwrap();
        let mut world = World::new(content.clone());
        let [shooter, victim] = [0, 1].map(|team| {
            let mut player = world.spawn();
            player.set_team(Team(team)).unwrap();
            let experience = content.find("TeamDeathmatch").unwrap();
            game::enrol(&mut player, experience, Controller::Bot).unwrap();
            let at = Vec3::NEG_Z * 10.0 * team as f32;
            game::spawn_pawn(&mut player, at, Angle::default()).unwrap();
            player.id()
        });
        let mut session = Session::new(Server::new(world, server));
        let client = session.join_with(Client::new(content, client), net.parse().unwrap());
        session.server_mut().set_controller(shooter, client).unwrap();
        let mut duel = Self { session, client, shooter, victim };
        // Long enough for the spawn effects to end and the clocks to settle.
        duel.run_for(6.0);
        duel
    }

    pub fn with_needle(mut self) -> Self {
        let (needle, shooter) = (self.id("Needle"), self.shooter);
        let mut player = self.edit(shooter);
        let item = items::add_item(&mut player, needle).unwrap();
        items::put_in_slot(&mut player, 1, item).unwrap();
        items::select_slot(&mut player, 1).unwrap();
        self.run_for(2.0);
        self
    }

    pub fn id<T: Named>(&self, name: &str) -> T {
        self.session.server().world().content().find(name).unwrap()
    }

    pub fn client(&self) -> &Client {
        self.session.client(self.client).unwrap()
    }

    pub fn on_server(&self, actor: ActorId) -> ActorRef<'_> {
        self.session.server().world().actor(actor).unwrap()
    }

    pub fn on_client(&self, actor: ActorId) -> ActorRef<'_> {
        self.client().world().actor(actor).unwrap()
    }

    pub fn edit(&mut self, actor: ActorId) -> ActorMut<'_> {
        self.session.server_mut().world_mut().actor_mut(actor).unwrap()
    }

    pub fn run_for(&mut self, seconds: f64) {
        self.session.run_for(Duration::from_secs_f64(seconds));
        assert_eq!(self.session.server().events().faults(), []);
        assert_eq!(self.client().events().faults(), []);
    }

    pub fn submit(&mut self, input: Input) {
        self.session.client_mut(self.client).unwrap().submit(self.shooter, input).unwrap();
    }

    pub fn control(&mut self, controls: Controls) {
        self.submit(Input::typed(self.client().world().content(), &controls).unwrap());
    }

    pub fn tap(&mut self, input: &str) {
        self.submit(Input::Press(self.id(input)));
        self.submit(Input::Release(self.id(input)));
    }

    pub fn aim_at(&mut self, point: Vec3) {
        let from = weapons::muzzle(self.on_client(self.shooter)).unwrap();
        self.control(Controls::new().looking(point - from));
    }

    /// Fires at the victim's chest, where the client is drawing it.
    pub fn fire_at_what_is_shown(&mut self) {
        let pawn = self.on_client(self.victim).avatar().unwrap();
        let pose: Pose = self.client().interpolated(pawn).unwrap();
        self.aim_at(pose.position() + Vec3::Y);
        self.tap("Input.Fire");
    }

    /// Sends the victim across the line of fire at 6 m/s.
    pub fn start_strafing(&mut self) {
        let victim = self.victim;
        self.edit(victim).submit_typed(&Controls::new().moving(Vec3::X)).unwrap();
        self.run_for(1.2);
    }

    pub fn damage_taken(&self) -> f64 {
        100.0 - self.on_server(self.victim).attribute(self.id("Health")).unwrap()
    }

    pub fn rounds(&self, player: ActorRef<'_>) -> u32 {
        QuickBar::active_item(player).unwrap().stat(self.id("Ammo.Loaded"))
    }

    /// How often the client's handlers have been told to play a one-off cue.
    pub fn cues_played(&self, cue: &str) -> usize {
        let tag: Tag = self.id(cue);
        let cues = self.client().events().cues().iter();
        cues.filter(|cue| cue.kind == CueKind::Executed && cue.tag.matches(tag)).count()
    }
}
