//! Matches between bots, with no server and no log.

use std::fmt;
use std::ops::Range;

use super::guest::MockMatch;
use super::{Guest, Knowledge, Level, Tally};
use crate::bytes::hmac;
use crate::game::{DealSeed, Dealer, Dice, PerSeat, Seat, Silent};
use crate::json::Invalid;
use crate::registry::{Registered, Ruleset, Visitor};

/// A series of matches. Each follows from the seed and its number alone, so the series can be
/// split over any number of threads.
#[derive(Debug, Clone)]
pub struct Series {
    rules: Ruleset,
    seed: DealSeed,
}

/// Who plays in a [`Series`].
pub enum Entrant {
    /// One of Kharman's own bots.
    House(Level),
    /// Somebody else's.
    Guest(Box<dyn Guest>),
}

/// Why a [`Series`] could not go on.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The entrants do not fit the rules.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A guest gave no legal move. The match's `number` and the `entrant` count from 0.
    #[error("match {}, bot {} in seat {seat}: {cause}", number + 1, entrant + 1)]
    Guest { number: u64, entrant: usize, seat: Seat, cause: String },
}

impl Series {
    /// Matches under `rules`, dealt from `seed`.
    pub const fn new(rules: Ruleset, seed: DealSeed) -> Self {
        Self { rules, seed }
    }

    /// Plays the matches with these numbers, with one of `entrants` in each seat. From one match to
    /// the next, every entrant moves up a seat.
    pub fn play(&self, matches: Range<u64>, entrants: &mut [Entrant]) -> Result<Tally, Fault> {
        let players = self.rules.players();
        if entrants.len() != usize::from(players) {
            return Err(Invalid::new("entrants", format!("there are {players} seats")).into());
        }
        self.rules.game().visit(Play { series: self, matches, entrants })
    }
}

struct Play<'a> {
    series: &'a Series,
    matches: Range<u64>,
    entrants: &'a mut [Entrant],
}

impl Visitor for Play<'_> {
    type Output = Result<Tally, Fault>;

    fn visit<G: Registered>(self) -> Self::Output {
        let Self { series: Series { rules, seed }, matches, entrants } = self;
        let (setup, players) = (rules.setup::<G>()?, rules.players());
        let has_guests = entrants.iter().any(|entrant| entrant.level().is_none());
        let mut tally = Tally::default();
        let mut moves = Vec::new();
        for number in matches {
            let seed = hmac(seed.as_bytes(), &[b"simulate", &number.to_be_bytes()]);
            let mut position = G::deal(setup, &mut Dealer::new(seed.into()));
            let mut dice = Dice::from_hash(seed);
            let first = (0..number % u64::from(players)).fold(Seat::FIRST, |s, _| s.next(players));
            let mut bot_in = PerSeat::<usize>::default();
            first.clockwise(players).enumerate().for_each(|(bot, seat)| bot_in[seat] = bot);
            let levels = Seat::all(players).map(|seat| entrants[bot_in[seat]].level());
            let mock = has_guests.then(|| MockMatch::new(rules, number, seed.into(), levels));
            let mut mock = mock.transpose()?;

            while let Some(seat) = position.to_move().first() {
                let entrant = bot_in[seat];
                let play = match (&mut entrants[entrant], &mock) {
                    (Entrant::House(level), _) => {
                        moves.clear();
                        position.legal_moves(seat, &mut moves);
                        level.choose(&Knowledge::new(&position, seat, players), &moves, &mut dice)
                    }
                    (Entrant::Guest(guest), Some(mock)) => {
                        let fault = |cause| Fault::Guest { number, entrant, seat, cause };
                        G::own_move(mock.ask(&mut **guest, seat).map_err(fault)?)
                    }
                    (Entrant::Guest(_), None) => None,
                };
                let Some(play) = play else { break };
                position.apply(seat, play, &mut Silent);
                if let Some(mock) = &mut mock {
                    mock.play(seat, G::any_move(play));
                }
                tally.count_move(entrant);
            }
            let standing = |seat| (position.score(seat), position.tie_break(seat));
            tally.count_match(players, bot_in, standing);
        }
        Ok(tally)
    }
}

impl Entrant {
    const fn level(&self) -> Option<Level> {
        if let Self::House(level) = self { Some(*level) } else { None }
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.level()).finish()
    }
}
