//! The terms of a match, fixed by its first event.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chain::{Commitment, EventHash, Secret};
use super::signing::check_key;
use super::{
    Clock, EventData, JoinWithin, Log, LogVersion, MatchId, Occupant, Rejection, SeatRequest, Seq,
    Status,
};
use crate::game::{DealSeed, RulesVersion};
use crate::json::Invalid;
use crate::player::{Caller, PlayerId};
use crate::registry::{GameId, Options, Ruleset};
use crate::signature::PublicKey;
use crate::time::Timestamp;
use crate::tournament::TournamentId;

/// Who can see a match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    /// Everyone; it is listed, exported in bulk and counted.
    #[default]
    Public,
    /// Anyone who has its id.
    Unlisted,
    /// Its creator, its seats and the operator.
    Private,
}

impl Visibility {
    /// Rises with the number who can see.
    const fn reach(self) -> u8 {
        match self {
            Self::Private => 0,
            Self::Unlisted => 1,
            Self::Public => 2,
        }
    }
}

/// The position of a finished match that this one continues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Fork {
    /// The parent.
    pub id: MatchId,
    /// The parent's last event that counts.
    pub at: Seq,
    /// That event's hash.
    pub hash: EventHash,
    /// How many of this match's first moves were made in the parent.
    pub moves: u32,
}

/// A match was created, on these terms.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Creation {
    /// The version of the log. It is absent in version 1.
    #[serde(default, skip_serializing_if = "LogVersion::is_implied")]
    #[schema(value_type = Option<u32>, minimum = 2)]
    pub version: LogVersion,
    pub id: MatchId,
    pub game: GameId,
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    pub options: Options,
    /// Every seat, in order.
    pub seats: Vec<Occupant>,
    pub creator: PlayerId,
    pub visibility: Visibility,
    /// Whether the result changes ratings.
    pub rated: bool,
    pub clock: Clock,
    pub commitment: Commitment,
    /// The deal seed, if the creator chose it. Only `reveal=true` and the export show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<DealSeed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fork: Option<Fork>,
    /// When the match is aborted unless everyone has joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_by: Option<Timestamp>,
    /// The tournament of which it is a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// The match of which it is the rematch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematch_of: Option<MatchId>,
    /// The key with which the creator's own seats sign.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signing_key: Option<PublicKey>,
}

impl Creation {
    pub(crate) fn ruleset(&self) -> Result<Ruleset, Invalid> {
        Ruleset::new(self.game, self.rules_version, self.seats.len(), &self.options)
    }

    /// Whether any seat was given to a bot.
    pub fn has_bots(&self) -> bool {
        self.seats.iter().any(|seat| seat.is_bot())
    }

    /// Checks that the terms go together.
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        let players: Vec<_> = self.seats.iter().filter_map(|seat| seat.player()).collect();
        let twice = (1..players.len()).any(|index| players[..index].contains(&players[index]));
        let open = self.seats.contains(&Occupant::Open {});
        let (rated, public) = (self.rated, self.visibility == Visibility::Public);
        let is_arranged = self.tournament.is_some() || self.rematch_of.is_some();
        let is_new = is_arranged || self.join_by.is_some() || self.signing_key.is_some();
        let is_seated = self.seats.contains(&Occupant::Player { player: self.creator });
        check_key(self.signing_key)?;
        let faults = [
            (
                !(1..=Clock::LONGEST).contains(&self.clock.seconds_per_move),
                "clock.seconds_per_move",
                "a clock is from 1 second to a year (31536000)",
            ),
            (
                open && self.visibility == Visibility::Private,
                "seats",
                "a private match cannot have an open seat; invite a player instead",
            ),
            (rated && self.seed.is_some(), "rated", "a rated match cannot have a chosen seed"),
            (rated && !public, "rated", "a rated match must be public"),
            (rated && self.has_bots(), "rated", "a rated match cannot have bots"),
            (rated && twice, "rated", "a rated match needs a different player in each seat"),
            (self.fork.is_some() && self.seed.is_none(), "seed", "a fork needs its parent's deal"),
            (
                self.signing_key.is_some() && !is_seated,
                "signing_key",
                "a key is for your `me` seats; give it for another seat when you join",
            ),
            (is_new && self.version == LogVersion::First, "version", "these terms need version 2"),
            (
                is_arranged && self.creator != PlayerId::SERVER,
                "creator",
                "only the server makes a rematch or a tournament's table",
            ),
        ];
        let fault = faults.into_iter().find(|&(applies, ..)| applies);
        fault.map_or(Ok(()), |(_, field, reason)| Err(Invalid::new(field, reason)))
    }
}

/// A match that a player asks for.
#[derive(Debug, Clone)]
pub struct Blueprint {
    pub game: GameId,
    pub rules_version: RulesVersion,
    pub options: Options,
    pub seats: Vec<SeatRequest>,
    pub visibility: Visibility,
    pub rated: bool,
    pub clock: Clock,
    pub seed: Option<DealSeed>,
    pub fork: Option<Fork>,
    pub join_within: Option<JoinWithin>,
    pub signing_key: Option<PublicKey>,
}

/// What a fork does not take over from its parent.
#[derive(Debug, Clone)]
pub struct ForkTerms {
    pub seats: Vec<SeatRequest>,
    pub clock: Clock,
    /// The parent's by default.
    pub visibility: Option<Visibility>,
    pub signing_key: Option<PublicKey>,
}

impl Blueprint {
    /// A public, unrated match under the game's newest rules, with every other term at its default.
    pub fn new(game: GameId, seats: Vec<SeatRequest>) -> Self {
        Self {
            game,
            rules_version: game.about().newest_edition(),
            options: Options::default(),
            seats,
            visibility: Visibility::default(),
            rated: false,
            clock: Clock::default(),
            seed: None,
            fork: None,
            join_within: None,
            signing_key: None,
        }
    }

    /// A match that continues `parent` from event `at`.
    pub(crate) fn fork(
        parent: &Log,
        caller: Caller,
        at: Seq,
        ForkTerms { seats, clock, visibility, signing_key }: ForkTerms,
    ) -> Result<Self, Rejection> {
        let mut moves = 0;
        let mut fork = None;
        let state = parent.replay(None, |state, event| {
            moves += u32::from(matches!(event.data, EventData::MovePlayed { .. }));
            if event.seq == at && !state.to_move().is_empty() {
                fork = Some(Fork { id: parent.id, at, hash: event.hash, moves });
            }
        })?;
        state.admit(caller)?;
        let terms = state.creation();
        if seats.len() != terms.seats.len() {
            let reason =
                format!("this match has {} seats, and so must its fork", terms.seats.len());
            return Err(Invalid::new("seats", reason).into());
        }
        if state.status() != Status::Finished {
            return Err(Rejection::NotFinished);
        }
        if fork.is_none() {
            return Err(Invalid::new("at", "no seat was to move at this event").into());
        }
        // A fork repeats its parent's moves and deal, and names its id.
        let visibility = visibility.unwrap_or(terms.visibility);
        if visibility.reach() > terms.visibility.reach() && caller != Caller::Player(terms.creator)
        {
            let reason = "only its creator can show a match more widely through a fork";
            return Err(Invalid::new("visibility", reason).into());
        }
        Ok(Self {
            game: terms.game,
            rules_version: terms.rules_version,
            options: terms.options.clone(),
            seats,
            visibility,
            rated: false,
            clock,
            seed: Some(state.deal_seed()),
            fork,
            join_within: None,
            signing_key,
        })
    }

    /// Refuses terms that would be refused whoever asked for them, or gives their options with the
    /// defaults filled in.
    pub(crate) fn check(&self) -> Result<Options, Invalid> {
        Ok(self.clone().settle([0; 16].into(), [0; 16].into(), &[0; 32].into())?.options)
    }

    /// The first event of the match, with defaults filled in.
    pub fn settle(
        self,
        id: MatchId,
        creator: PlayerId,
        secret: &Secret,
    ) -> Result<Creation, Invalid> {
        let rules = Ruleset::new(self.game, self.rules_version, self.seats.len(), &self.options)?;
        let creation = Creation {
            version: LogVersion::Second,
            id,
            game: self.game,
            rules_version: self.rules_version,
            options: rules.options().clone(),
            seats: self.seats.iter().map(|seat| seat.by(creator)).collect(),
            creator,
            visibility: self.visibility,
            rated: self.rated,
            clock: self.clock,
            commitment: secret.commitment(),
            seed: self.seed,
            fork: self.fork,
            join_by: None,
            tournament: None,
            rematch_of: None,
            signing_key: self.signing_key,
        };
        creation.check().map(|()| creation)
    }
}
