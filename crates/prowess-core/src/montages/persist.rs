//! A montage that is playing, in a save.

use super::MontageState;
use super::playback::Playing;
use crate::clocks::Timebase::Own;
use crate::ids::RunKey;
use crate::ids::{Cause, MontageId, Serial};
use crate::save::{Loader, Lost, Saver, format};

impl MontageState {
    pub(crate) fn save(self, saver: &Saver<'_>) -> (Option<format::Montage>, u32) {
        let Self { playing, plays } = self;
        (playing.map(|playing| playing.save(saver)), plays)
    }

    pub(crate) fn load(
        saved: &Option<format::Montage>,
        plays: u32,
        loader: &mut Loader<'_>,
    ) -> Self {
        let playing = saved.as_ref().and_then(|saved| Playing::load(saved, loader));
        let mut state = Self { playing, plays };
        if state.is_valid(loader.content)
            && let Some(playing) = &mut state.playing
        {
            let (due, _) = playing.next_milestone(&loader.content.montages[playing.montage]);
            let now = loader.moment_on(Own, 0);
            playing.since = playing.since + (now - due.min(now));
        }
        state
    }
}

impl Playing {
    fn save(self, saver: &Saver<'_>) -> format::Montage {
        let Self { montage, rate, section, since, marker, is_blending_out, owner, cause } = self;
        format::Montage {
            name: saver.name(montage),
            script: saver.content.scripts.montages[montage].clone(),
            rate,
            section,
            since: saver.moment_on(Own, since),
            next_marker: marker,
            is_blending_out,
            owner: owner.map(|(RunKey { grant, number }, stops_it_on_end)| format::MontageOwner {
                grant: grant.0,
                number: number.0,
                stops_it_on_end,
            }),
            cause: cause.to_bits(),
        }
    }

    fn load(saved: &format::Montage, loader: &mut Loader<'_>) -> Option<Self> {
        let &format::Montage {
            ref name,
            ref script,
            rate,
            section,
            since,
            next_marker,
            is_blending_out,
            ref owner,
            cause,
        } = saved;
        let montage: MontageId = loader.find(name)?;
        if !loader.reads_alike(script, &loader.content.scripts.montages[montage]) {
            loader.lose(Lost::Montage(name.clone()));
            return None;
        }
        let owner =
            owner.as_ref().map(|&format::MontageOwner { grant, number, stops_it_on_end }| {
                (RunKey { grant: Serial(grant), number: Serial(number) }, stops_it_on_end)
            });
        let (since, cause) = (loader.moment_on(Own, since), Cause::from_bits(cause));
        Some(Self {
            montage,
            rate,
            section,
            since,
            marker: next_marker,
            is_blending_out,
            owner,
            cause,
        })
    }
}
