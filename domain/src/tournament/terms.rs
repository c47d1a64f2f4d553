//! The terms of a tournament, fixed by its first event.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Version, swiss};
use crate::bot::Level;
use crate::game::RulesVersion;
use crate::json::Invalid;
use crate::matches::{Blueprint, Clock, JoinWithin, Plan, SeatRequest, Visibility};
use crate::registry::{GameId, Options};

const MAX_ROUNDS: u16 = 63;
const MAX_LEGS: u8 = 32;
/// A round is stored in one write, which moves may have to wait for.
const MAX_TABLES_IN_A_ROUND: usize = 2048;
/// It bounds the log, which is folded and verified whole.
const MAX_TABLES: usize = 20_000;

/// Who meets whom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentFormat)]
pub enum Format {
    /// Everyone meets everyone.
    RoundRobin,
    /// Each round pairs entrants with like points who have not met.
    Swiss,
}

/// The seconds after a tournament's last table in which rulings are still taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "u32")]
#[schema(value_type = u32, minimum = 0, maximum = 604_800, examples(600))]
pub struct AppealWithin(u32);

impl TryFrom<u32> for AppealWithin {
    type Error = &'static str;

    fn try_from(seconds: u32) -> Result<Self, Self::Error> {
        let fits = seconds <= 7 * 24 * 60 * 60;
        fits.then_some(Self(seconds)).ok_or("the time to appeal is from 0 to 7 days (604800)")
    }
}

/// What a tournament is, and the terms of its tables.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentTerms)]
pub struct Terms {
    pub name: String,
    pub format: Format,
    /// How many rounds it is to have. Until the start, absent unless its creator chose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round_count: Option<u16>,
    /// How many matches a pairing plays.
    pub legs: u8,
    /// The house bots that are entered.
    pub bots: Vec<Level>,
    pub game: GameId,
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    pub options: Options,
    pub clock: Clock,
    /// Whether tables without a bot change ratings.
    pub rated: bool,
    pub join_within: JoinWithin,
    /// Absent in version 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub appeal_within: Option<AppealWithin>,
}

impl Terms {
    /// The most that bots times legs may come to, in one tournament and in all that one creator has
    /// under way. Bots play unasked, so this bounds the work that one request can start.
    pub(crate) const MAX_BOT_SEATS: u32 = 256;

    /// Checks the terms, and fills in what is left out.
    pub(crate) fn validated(mut self, version: Version) -> Result<Self, Invalid> {
        self.appeal_within =
            (version == Version::Two).then(|| self.appeal_within.unwrap_or_default());
        let invited = [1, 2].map(|id| SeatRequest::Invited { player: [id; 16].into() });
        self.options = Blueprint::from(self.plan(invited)).check()?;

        if !(1..=MAX_LEGS).contains(&self.legs) {
            return Err(Invalid::new("legs", format!("a pairing plays 1 to {MAX_LEGS} legs")));
        }
        if self.format == Format::RoundRobin && self.round_count.is_some() {
            let reason = "a round robin has as many rounds as its entrants need; leave this out";
            return Err(Invalid::new("rounds", reason));
        }
        if self.round_count.is_some_and(|rounds| !(1..=MAX_ROUNDS).contains(&rounds)) {
            return Err(Invalid::new("rounds", format!("a Swiss has 1 to {MAX_ROUNDS} rounds")));
        }
        let capacity = self.capacity();
        if let Some(rounds) = self.round_count.filter(|_| self.min_entrants(version) > capacity) {
            let reason = format!(
                "with these legs it takes {capacity} entrants, too few for {rounds} rounds"
            );
            return Err(Invalid::new("rounds", reason));
        }
        if self.bots.len() > capacity {
            return Err(Invalid::new("bots", format!("it takes at most {capacity} entrants")));
        }
        if self.bot_seats() > Self::MAX_BOT_SEATS {
            let reason = format!("bots times legs may come to at most {}", Self::MAX_BOT_SEATS);
            return Err(Invalid::new("bots", reason));
        }
        Ok(self)
    }

    /// How many seats its bots take in a round.
    pub fn bot_seats(&self) -> u32 {
        u32::try_from(self.bots.len()).unwrap_or(u32::MAX).saturating_mul(self.legs.into())
    }

    /// The most entrants that it takes.
    pub(super) fn capacity(&self) -> usize {
        let most = match self.format {
            Format::RoundRobin => 64,
            Format::Swiss => 1024,
        };
        let fits = |&entrants: &usize| {
            let tables = entrants / 2 * usize::from(self.legs);
            let rounds = usize::from(self.rounds_for(entrants));
            tables <= MAX_TABLES_IN_A_ROUND && tables * rounds <= MAX_TABLES
        };
        (2..=most).rev().find(fits).unwrap_or(2)
    }

    /// The fewest entrants with whom it can start.
    pub(super) fn min_entrants(&self, version: Version) -> usize {
        let rounds = usize::from(self.round_count.unwrap_or(1));
        match version {
            Version::One => rounds + 1,
            Version::Two => swiss::min_entrants(rounds),
        }
    }

    pub(super) fn time_to_appeal(&self) -> Duration {
        Duration::from_secs(self.appeal_within.unwrap_or_default().0.into())
    }

    /// By default a Swiss has enough rounds for only one entrant to win them all.
    pub(super) fn rounds_for(&self, entrants: usize) -> u16 {
        let entrants = u16::try_from(entrants).unwrap_or(u16::MAX);
        let halvings = || (0..16).find(|&rounds| 1 << rounds >= entrants).unwrap_or(16);
        match self.format {
            Format::RoundRobin => entrants.saturating_sub(1) | 1,
            Format::Swiss => self.round_count.unwrap_or_else(halvings),
        }
    }

    /// The match of a table with these seats.
    pub(super) fn plan(&self, seats: [SeatRequest; 2]) -> Plan {
        Plan {
            game: self.game,
            rules_version: self.rules_version,
            options: self.options.clone(),
            seats: seats.into(),
            visibility: Visibility::Public,
            rated: self.rated && !seats.iter().any(|it| matches!(it, SeatRequest::Bot { .. })),
            clock: self.clock,
        }
    }
}
