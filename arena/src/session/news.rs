//! Runs the kit's [`Feedback`] for the local player.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::ActorId;
use prowess_shooter::feedback::{Feedback, Frame, Signal};

use super::Game;
use crate::camera::Screen;

pub fn plugin(app: &mut App) {
    app.init_resource::<LocalFeedback>().add_observer(update);
}

/// Something for the local player to see or hear once.
#[derive(Event)]
pub struct Felt(pub Signal);

#[derive(Resource, Default)]
pub struct LocalFeedback(Option<(ActorId, Feedback)>);

impl LocalFeedback {
    /// Moves it on to `now`, with no new events.
    pub fn at(&mut self, game: &Game, now: &Time<Real>) -> Option<&Feedback> {
        let (_, feedback) = self.0.as_mut()?;
        feedback.update(Frame::new(game.world(), &default(), clock(now)), |_| None);
        Some(feedback)
    }
}

fn clock(time: &Time<Real>) -> prowess::Time {
    prowess::Time::from_seconds(time.elapsed_secs_f64())
}

fn update(
    batch: On<EventBatch>,
    mut commands: Commands,
    game: Game,
    screen: Screen,
    time: Res<Time<Real>>,
    mut local: ResMut<LocalFeedback>,
) {
    let Some(player) = game.me().map(|me| me.player.id()) else { return };
    local.0.take_if(|(earlier, _)| *earlier != player);
    let (_, feedback) = local.0.get_or_insert_with(|| (player, Feedback::new(player)));
    let frame = Frame::new(game.world(), batch.event(), clock(&time));
    let frame = frame.with_notifications(batch.notifications());
    for signal in feedback.update(frame, |point| screen.place(point).map(Vec2::into)) {
        commands.trigger(Felt(signal.clone()));
    }
}
