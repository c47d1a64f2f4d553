//! A match as the fold of its events.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chain::{self, EventHash, Secret};
use super::seating::Chair;
use super::signing::Trail;
use super::{
    AbortReason, Creation, EventData, ForfeitReason, LogVersion, MatchId, MatchResult, Occupant,
    Record, Seq,
};
use crate::bot::Level;
use crate::game::{DealSeed, PerSeat, Seat, Seats};
use crate::json::Invalid;
use crate::player::PlayerId;
use crate::registry::{Effect, Move, Ruleset, Table};
use crate::time::Timestamp;

/// Where a match stands. It is *over* when it is finished or aborted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = MatchStatus)]
pub enum Status {
    /// Waiting for players.
    Open,
    /// Being played.
    Playing,
    /// Over, with a result.
    Finished,
    /// Over, with none.
    Aborted,
}

impl Status {
    /// Every status.
    pub const ALL: [Self; 4] = [Self::Open, Self::Playing, Self::Finished, Self::Aborted];

    /// The name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Playing => "playing",
            Self::Finished => "finished",
            Self::Aborted => "aborted",
        }
    }

    /// Whether the match will never have another event.
    pub const fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Aborted)
    }
}

/// What is fixed at creation, and so is shared by all copies of a match.
#[derive(Debug)]
struct Fixed {
    creation: Creation,
    created_at: Timestamp,
    rules: Ruleset,
    secret: Secret,
}

#[derive(Debug, Clone)]
enum Stage {
    Open,
    Playing(Table),
    Finished(Table, Arc<MatchResult>),
    Aborted(Option<Table>, AbortReason),
}

/// The true state of a match. It leaves the server only as a [`Snapshot`](super::Snapshot).
#[derive(Debug, Clone)]
pub struct Match {
    fixed: Arc<Fixed>,
    seq: Seq,
    head: EventHash,
    updated_at: Timestamp,
    pub(super) chairs: PerSeat<Chair>,
    /// In a rematch, the player who joined first.
    pub(super) offered_by: Option<PlayerId>,
    pub(super) trail: Trail,
    log_version: LogVersion,
    stage: Stage,
}

impl Match {
    /// The match as of its first event. Fails if this build does not have its rules.
    pub(crate) fn new(creation: Creation, secret: Secret, first: &Record) -> Result<Self, Invalid> {
        let rules = creation.ruleset()?;
        let mut chairs = PerSeat::default();
        for (seat, &occupant) in Seat::all(rules.players()).zip(&creation.seats) {
            let is_creator = occupant == Occupant::Player { player: creation.creator };
            let signing_key = creation.signing_key.filter(|_| is_creator);
            chairs[seat] = Chair { signing_key, ..Chair::new(occupant) };
        }
        let mut state = Self {
            log_version: creation.version,
            fixed: Arc::new(Fixed { creation, created_at: first.at, rules, secret }),
            seq: first.seq,
            head: first.hash,
            updated_at: first.at,
            chairs,
            offered_by: None,
            trail: Trail::default(),
            stage: Stage::Open,
        };
        state.extend_trail();
        Ok(state)
    }

    /// Applies an event without judging it.
    pub(crate) fn evolve(
        &mut self,
        record: &Record,
        data: &EventData,
        effects: Option<&mut Vec<Effect>>,
    ) {
        (self.seq, self.head, self.updated_at) = (record.seq, record.hash, record.at);
        self.log_version = self.log_version.max(self.version_with(data));
        let mut undisturbed = self.to_move();
        match *data {
            EventData::MatchCreated(_) => {}
            EventData::PlayerJoined { seat, player, entropy, signing_key } => {
                let chair = Chair::new(Occupant::Player { player });
                self.chairs[seat] = Chair { entropy, signing_key, last_act: record.seq, ..chair };
                if self.creation().rematch_of.is_some() {
                    self.offered_by.get_or_insert(player);
                }
            }
            EventData::PlayerLeft { seat, .. } => self.chairs[seat] = Chair::default(),
            EventData::MatchStarted {} => {
                self.stage = Stage::Playing(self.rules().deal(self.deal_seed()));
            }
            EventData::MovePlayed { seat, play, ref signed } => {
                if let (Stage::Playing(table), Some(play)) = (&mut self.stage, play) {
                    table.apply(seat, play, effects);
                }
                self.chairs[seat].moves += 1;
                self.chairs[seat].signed_moves += u32::from(signed.is_some());
                self.chairs[seat].last_act = record.seq;
                self.chairs[seat].decision = (record.seq, record.at);
                undisturbed = undisturbed.with(seat);
            }
            EventData::SeatForfeited { seat, reason, .. } => {
                let chair = &mut self.chairs[seat];
                chair.forfeit = Some(reason);
                chair.never_showed = reason == ForfeitReason::Timeout && chair.moves == 0;
            }
            EventData::MatchAborted { reason } => {
                self.stage = Stage::Aborted(self.table().cloned(), reason);
            }
            EventData::MatchFinished { ref scores, ref ranks, reason } => {
                if let Some(table) = self.table().cloned() {
                    let (scores, ranks) = (scores.clone(), ranks.clone());
                    let result =
                        MatchResult { scores, ranks, reason, breakdown: table.breakdown() };
                    self.stage = Stage::Finished(table, Arc::new(result));
                }
            }
        }
        for seat in self.to_move().iter().filter(|&seat| !undisturbed.contains(seat)) {
            self.chairs[seat].decision = (record.seq, record.at);
        }
        self.extend_trail();
    }

    /// The version of its export. An older log stays version 1 until it gains what that lacks.
    pub(crate) const fn log_version(&self) -> LogVersion {
        self.log_version
    }

    /// The match's id.
    pub fn id(&self) -> MatchId {
        self.creation().id
    }

    /// The terms of the match, a chosen seed included.
    pub fn creation(&self) -> &Creation {
        &self.fixed.creation
    }

    /// The place of the last event.
    pub const fn seq(&self) -> Seq {
        self.seq
    }

    /// Where the match stands.
    pub const fn status(&self) -> Status {
        match self.stage {
            Stage::Open => Status::Open,
            Stage::Playing(_) => Status::Playing,
            Stage::Finished(..) => Status::Finished,
            Stage::Aborted(..) => Status::Aborted,
        }
    }

    /// The seats that may move now.
    pub fn to_move(&self) -> Seats {
        if let Stage::Playing(table) = &self.stage { table.to_move() } else { Seats::NONE }
    }

    /// The players who hold a seat or an invitation, once for each.
    pub fn players(&self) -> Vec<PlayerId> {
        self.seats().filter_map(|seat| self.occupant(seat).player()).collect()
    }

    /// The last event's hash.
    pub const fn head(&self) -> EventHash {
        self.head
    }

    pub(crate) fn created_at(&self) -> Timestamp {
        self.fixed.created_at
    }

    pub(crate) const fn updated_at(&self) -> Timestamp {
        self.updated_at
    }

    pub(crate) fn rules(&self) -> &Ruleset {
        &self.fixed.rules
    }

    pub(crate) fn secret(&self) -> &Secret {
        &self.fixed.secret
    }

    /// The true position, once the cards are dealt.
    pub const fn table(&self) -> Option<&Table> {
        match &self.stage {
            Stage::Open => None,
            Stage::Playing(table) | Stage::Finished(table, _) => Some(table),
            Stage::Aborted(table, _) => table.as_ref(),
        }
    }

    pub(crate) const fn result(&self) -> Option<&Arc<MatchResult>> {
        if let Stage::Finished(_, result) = &self.stage { Some(result) } else { None }
    }

    pub(crate) const fn abort_reason(&self) -> Option<AbortReason> {
        if let Stage::Aborted(_, reason) = self.stage { Some(reason) } else { None }
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.rules().players())
    }

    pub(crate) fn occupant(&self, seat: Seat) -> Occupant {
        self.chairs[seat].occupant
    }

    pub(super) fn seats_where(&self, holds: impl Fn(&Chair) -> bool) -> Seats {
        self.seats().filter(|&seat| holds(&self.chairs[seat])).collect()
    }

    pub(super) fn seats_of(&self, player: PlayerId) -> Seats {
        self.seats_where(|chair| chair.occupant == Occupant::Player { player })
    }

    /// Whether a result changes ratings. Where a player set the terms, a seat that timed out before
    /// its first move may not have known that the match had started.
    pub(crate) fn changes_ratings(&self) -> bool {
        let all_showed = self.seats_where(|chair| chair.never_showed).is_empty();
        let is_fair = all_showed || self.creation().creator == PlayerId::SERVER;
        self.creation().rated && is_fair && !self.has_suspension()
    }

    /// Whether the operator took a seat from its player, so that the result says nothing of play.
    pub(crate) fn has_suspension(&self) -> bool {
        self.seats().any(|seat| self.forfeit(seat) == Some(ForfeitReason::Suspended))
    }

    /// Why `seat` has forfeited, if it has.
    pub(crate) fn forfeit(&self, seat: Seat) -> Option<ForfeitReason> {
        self.chairs[seat].forfeit
    }

    /// How many seats have yet to be taken.
    pub(crate) fn empty_seats(&self) -> usize {
        self.seats_where(|chair| !chair.occupant.is_present()).len()
    }

    /// The seats that have not forfeited.
    pub(crate) fn contenders(&self) -> Seats {
        self.seats_where(|chair| chair.forfeit.is_none())
    }

    /// Whether a person is still playing.
    pub(crate) fn is_attended(&self) -> bool {
        !self.seats_where(|chair| chair.bot().is_none()).is_empty()
    }

    /// Final once the match has started, when no more entropy can arrive.
    pub(crate) fn deal_seed(&self) -> DealSeed {
        let entropy = self.seats().map(|seat| self.chairs[seat].entropy);
        self.creation().seed.unwrap_or_else(|| self.secret().deal_seed(entropy))
    }

    /// The first seat in which a bot is to move.
    pub(crate) fn waiting_bot(&self) -> Option<(Seat, Level)> {
        self.to_move().iter().find_map(|seat| Some((seat, self.chairs[seat].bot()?)))
    }

    /// What the waiting bot plays. It may take milliseconds, and is the same on every node.
    pub(crate) fn bot_move(&self) -> Option<(Seat, Move)> {
        let (seat, level) = self.waiting_bot()?;
        let mut dice = chain::bot_dice(&self.deal_seed(), seat, self.chairs[seat].moves);
        Some((seat, self.table()?.bot_move(seat, level, &mut dice)?))
    }
}
