//! How one season ends and the next begins.

use std::mem;

use super::hand::Hand;
use super::{Deck, Effect, Phase, SeasonScore, SeasonsOfRice};
use crate::game::{Effects, Kind, Seat, kinds};

kinds! {
    /// One of the three seasons of a match.
    pub enum Season as SeasonsOfRiceSeason {
        Spring = "spring", Summer = "summer", Autumn = "autumn",
    }
}

impl Season {
    fn next(self) -> Option<Self> {
        Self::ALL.get(self.index() + 1).copied()
    }

    /// The start moves one seat on with each season (R2, R17).
    fn starter(self, players: u8) -> Seat {
        (0..self.index()).fold(Seat::FIRST, |seat, _| seat.next(players))
    }
}

impl SeasonsOfRice {
    /// Hands the first turn of the season to its starting seat.
    pub(super) fn open_season(&mut self, effects: &mut impl Effects<Effect>) {
        let (season, seat) = (self.season, self.season.starter(self.players));
        (self.turn, self.phase, self.passes) = (seat, Phase::Buy, 0);
        effects.tell(|| Effect::SeasonStarted { season, seat, market: self.market.to_vec() });
    }

    /// R15, R16, R18.
    pub(super) fn end_season(&mut self, effects: &mut impl Effects<Effect>) {
        let season = self.season;
        effects.tell(|| Effect::SeasonEnded { season });
        for seat in Seat::all(self.players) {
            let farmer = &mut self.farmers[seat];
            let score = farmer.season_score(season);
            farmer.scored.push(score);
            effects.tell(|| Effect::Scored { seat, score });
            farmer.pass_tokens = 0;
            mem::take(&mut farmer.played).iter().for_each(|&card| self.decks.put_back(card));
        }
        mem::take(&mut self.market).iter().for_each(|&card| self.decks.put_back(card));
        match season.next() {
            Some(next) => self.change_season(next, effects),
            None => self.phase = Phase::Over,
        }
    }

    /// R17.
    fn change_season(&mut self, season: Season, effects: &mut impl Effects<Effect>) {
        (self.season, self.market) = (season, self.decks.market(season));
        self.open_season(effects);
        let seats = self.turn.clockwise(self.players);
        seats.clone().for_each(|seat| self.draw(seat, season.into(), 1, effects));
        if self.options.season_refill {
            seats.for_each(|seat| self.draw(seat, Deck::Rice, Hand::LIMIT, effects));
        }
    }

    /// The season in play, as it would be scored now (R18).
    pub(super) fn running_score(&self, seat: Seat) -> Option<SeasonScore> {
        (self.phase != Phase::Over).then(|| self.farmers[seat].season_score(self.season))
    }

    /// The seasons scored so far, and then the one in play.
    pub(super) fn season_scores(&self, seat: Seat) -> impl Iterator<Item = SeasonScore> {
        self.farmers[seat].scored.iter().copied().chain(self.running_score(seat))
    }
}
