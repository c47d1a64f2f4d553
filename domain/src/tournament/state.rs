//! A tournament as the fold of its events.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::{AbortReason, EventData, FinishReason, Round, Seating, Table, Terms, Withdrawal};
use crate::bot::Level;
use crate::bytes::{hex_bytes, hmac};
use crate::matches::{MatchId, Plan, Record, SeatRequest, Seq, Status};
use crate::player::PlayerId;
use crate::proof::EventHash;
use crate::time::Timestamp;

/// How long a tournament may wait for its start.
const OPEN_FOR: Duration = Duration::from_hours(30 * 24);
/// After this many have left before the start, a leaver keeps their place until they are expelled.
/// That bounds the log, and the creator can still free places that strangers have blocked.
pub(super) const MAX_LEAVERS: usize = 4096;

hex_bytes! {
    /// A tournament's id.
    TournamentId, 16
}

/// The rules by which a tournament is paired and ranked. It keeps those with which it was created.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    One = 1,
    Two = 2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Entrant {
    Player(PlayerId, Option<Withdrawal>),
    Bot(Level),
}

impl Entrant {
    pub(super) const fn player(self) -> Option<PlayerId> {
        if let Self::Player(player, _) = self { Some(player) } else { None }
    }

    pub(super) const fn withdrawal(self) -> Option<Withdrawal> {
        if let Self::Player(_, withdrawal) = self { withdrawal } else { None }
    }

    const fn seat(self) -> SeatRequest {
        match self {
            Self::Player(player, _) => SeatRequest::Invited { player },
            Self::Bot(level) => SeatRequest::Bot { level },
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Open,
    Playing { round_count: u16 },
    Appeals { round_count: u16, reason: FinishReason, until: Timestamp },
    Finished { round_count: u16, reason: FinishReason },
    Aborted(AbortReason),
}

/// The state of a tournament. Copies share the rounds that they have in common.
#[derive(Debug, Clone)]
pub(crate) struct Tournament {
    pub(crate) id: TournamentId,
    pub(crate) version: Version,
    pub(crate) creator: PlayerId,
    pub(crate) terms: Arc<Terms>,
    pub(crate) seq: Seq,
    pub(crate) head: EventHash,
    pub(super) created_at: Timestamp,
    pub(crate) updated_at: Timestamp,
    pub(super) stage: Stage,
    /// The bots, and then the players as they entered. An entrant's number is their place here.
    pub(super) entrants: Vec<Entrant>,
    /// Those who left before the start, once for each time.
    pub(super) leavers: Vec<PlayerId>,
    pub(super) expelled: Vec<PlayerId>,
    /// The entrants' numbers, in the order that was drawn at the start.
    pub(super) draw: Vec<u16>,
    pub(super) rounds: Vec<Arc<Round>>,
    /// The round of each table, and its place there.
    index: Arc<HashMap<MatchId, (usize, usize)>>,
    pub(super) rulings: usize,
}

impl Tournament {
    /// The tournament as of its first event, if that is one.
    pub(crate) fn new(first: &Record, data: &EventData) -> Option<Self> {
        let EventData::Created { id, creator, terms, version } = data else { return None };
        let version = match version {
            None => Version::One,
            Some(2) => Version::Two,
            Some(_) => return None,
        };
        Some(Self {
            id: *id,
            version,
            creator: *creator,
            terms: Arc::new((**terms).clone()),
            seq: first.seq,
            head: first.hash,
            created_at: first.at,
            updated_at: first.at,
            stage: Stage::Open,
            entrants: terms.bots.iter().copied().map(Entrant::Bot).collect(),
            leavers: Vec::new(),
            expelled: Vec::new(),
            draw: Vec::new(),
            rounds: Vec::new(),
            index: Arc::default(),
            rulings: 0,
        })
    }

    /// Applies an event without judging it; `None` if it names an entrant or table that is not there.
    pub(crate) fn evolve(&mut self, record: &Record, data: &EventData) -> Option<()> {
        (self.seq, self.head, self.updated_at) = (record.seq, record.hash, record.at);
        match data {
            EventData::Created { .. } => return None,
            &EventData::EntrantJoined { player } => {
                self.entrants.push(Entrant::Player(player, None));
            }
            &EventData::EntrantLeft { player, reason, .. } => self.take_out(player, reason)?,
            &EventData::Started { round_count, lot } => {
                self.stage = Stage::Playing { round_count };
                self.entrants.retain(|entrant| entrant.withdrawal().is_none());
                self.draw = (0..self.entrants.len().try_into().ok()?).collect();
                self.draw
                    .sort_by_cached_key(|number| hmac(lot.as_bytes(), &[&number.to_be_bytes()]));
            }
            EventData::RoundPaired { tables, byes } => {
                let seated = tables.iter().flat_map(|table| table.entrants);
                let idle = byes.iter().flat_map(|bye| bye.against.into_iter().chain([bye.entrant]));
                if seated.chain(idle).any(|number| usize::from(number) >= self.draw.len()) {
                    return None;
                }
                let round = self.rounds.len();
                let places = tables.iter().enumerate().map(|(at, table)| (table.id, (round, at)));
                Arc::make_mut(&mut self.index).extend(places);
                self.rounds.push(Arc::new(Round {
                    number: round + 1,
                    paired_at: record.at,
                    tables: tables.iter().copied().map(Table::new).collect(),
                    byes: byes.clone(),
                }));
            }
            EventData::TableEnded { id, ending } => self.table_mut(*id)?.end(ending.clone()),
            EventData::TableRuled { id, ruling } => {
                self.table_mut(*id)?.rule(ruling.clone());
                self.rulings += 1;
            }
            &EventData::AppealsOpened { reason } => {
                let until = record.at + self.terms.time_to_appeal();
                self.stage = Stage::Appeals { round_count: self.round_count()?, reason, until };
            }
            &EventData::Finished { reason, .. } => {
                self.stage = Stage::Finished { round_count: self.round_count()?, reason };
            }
            &EventData::Aborted { reason } => self.stage = Stage::Aborted(reason),
        }
        Some(())
    }

    fn take_out(&mut self, player: PlayerId, reason: Withdrawal) -> Option<()> {
        let (number, is_open) = (self.number_of(player)?, self.stage == Stage::Open);
        let frees_the_place = if reason == Withdrawal::Expelled {
            self.expelled.push(player);
            is_open
        } else if is_open && (self.leavers.len() < MAX_LEAVERS || self.version == Version::One) {
            self.leavers.push(player);
            true
        } else {
            false
        };
        if frees_the_place {
            self.entrants.remove(number);
        } else {
            self.entrants[number] = Entrant::Player(player, Some(reason));
        }
        Some(())
    }

    /// The version of its export, which is 1 only if the log holds nothing that version 1 lacks.
    pub(crate) fn export_version(&self) -> u32 {
        (if self.expelled.is_empty() { self.version } else { Version::Two }) as u32
    }

    pub(crate) const fn status(&self) -> Status {
        match self.stage {
            Stage::Open => Status::Open,
            Stage::Playing { .. } | Stage::Appeals { .. } => Status::Playing,
            Stage::Finished { .. } => Status::Finished,
            Stage::Aborted(_) => Status::Aborted,
        }
    }

    pub(super) fn round_count(&self) -> Option<u16> {
        match self.stage {
            Stage::Playing { round_count }
            | Stage::Appeals { round_count, .. }
            | Stage::Finished { round_count, .. } => Some(round_count),
            Stage::Open | Stage::Aborted(_) => self.terms.round_count,
        }
    }

    /// When it is aborted, unless it has started.
    pub(super) fn expires_at(&self) -> Option<Timestamp> {
        (self.stage == Stage::Open).then(|| self.created_at + OPEN_FOR)
    }

    /// When it is finished, if it is only waiting for appeals.
    pub(super) const fn appeal_by(&self) -> Option<Timestamp> {
        if let Stage::Appeals { until, .. } = self.stage { Some(until) } else { None }
    }

    /// When it next changes by the clock alone.
    pub(crate) fn due_at(&self) -> Option<Timestamp> {
        self.expires_at().or(self.appeal_by())
    }

    /// Whether a table holds up its round: it has no points yet, and one of its entrants is still in.
    pub(crate) fn awaits(&self, table: &Table) -> bool {
        let is_contested = table.seating.entrants.iter().any(|&number| self.is_in(number));
        table.points.is_none() && (is_contested || self.version == Version::One)
    }

    pub(crate) fn players(&self) -> Vec<PlayerId> {
        self.entrants.iter().filter_map(|entrant| entrant.player()).collect()
    }

    pub(super) fn number_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player() == Some(player))
    }

    pub(super) fn is_in(&self, number: u16) -> bool {
        self.entrants.get(usize::from(number)).is_some_and(|it| it.withdrawal().is_none())
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.rounds.iter().flat_map(|round| &round.tables)
    }

    pub(crate) fn table(&self, id: MatchId) -> Option<&Table> {
        let &(round, at) = self.index.get(&id)?;
        self.rounds.get(round)?.tables.get(at)
    }

    fn table_mut(&mut self, id: MatchId) -> Option<&mut Table> {
        let &(round, at) = self.index.get(&id)?;
        Arc::make_mut(self.rounds.get_mut(round)?).tables.get_mut(at)
    }

    /// Whether `player` has a seat at that table.
    pub(crate) fn seats(&self, player: PlayerId, table: &Table) -> bool {
        let is_theirs = |number| self.entrants.get(usize::from(number))?.player();
        table.seating.entrants.map(is_theirs).contains(&Some(player))
    }

    /// The match that a table must be.
    pub(crate) fn plan(&self, seating: Seating) -> Option<Plan> {
        let [first, second] = seating.entrants.map(|number| self.entrants.get(usize::from(number)));
        Some(self.terms.plan([first?.seat(), second?.seat()]))
    }
}
