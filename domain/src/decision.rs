//! A finished match as a table with one row for each move.

use serde::ser::Error;
use serde::{Serialize, Serializer};

use crate::bot::Level;
use crate::game::{PerSeat, RulesVersion, Seat, Viewer};
use crate::matches::{
    EventData, FinishReason, ForfeitReason, Log, Match, MatchId, Occupant, SeatKind, Seq,
    Unreadable,
};
use crate::player::PlayerId;
use crate::registry::{Effect, GameId, Move, Options, View};
use crate::time::Timestamp;

/// What a seat saw, what it chose, and how it fared in the end.
///
/// It serialises flat, with nested values as JSON text and no nulls. A reader that guesses columns
/// from the first rows would otherwise drop, unannounced, whatever first shows later.
#[derive(Debug, Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is a column")]
pub struct Decision {
    #[serde(rename = "match")]
    id: MatchId,
    game: GameId,
    seq: Seq,
    seat: Seat,
    /// Counts the seat's own moves from 1.
    number: u32,
    at: Timestamp,
    /// The time since the seat's own decision began, whatever other seats did meanwhile.
    seconds: f64,
    kind: SeatKind,
    #[serde(serialize_with = "or_empty")]
    player: Option<PlayerId>,
    #[serde(serialize_with = "or_empty")]
    level: Option<Level>,
    /// Whether a fork took the move over from its parent.
    inherited: bool,
    /// Whether the seat signed the move with its own key.
    signed: bool,
    rules_version: RulesVersion,
    players: u8,
    #[serde(serialize_with = "as_text")]
    options: Options,
    rated: bool,
    seeded: bool,
    #[serde(serialize_with = "as_text")]
    view: View,
    #[serde(serialize_with = "as_text")]
    legal_moves: Vec<Move>,
    #[serde(rename = "move", serialize_with = "as_text")]
    play: Move,
    #[serde(serialize_with = "as_text")]
    effects: Vec<Effect>,
    score: i32,
    rank: u8,
    /// The seat's part of the win.
    win: f64,
    reason: FinishReason,
    /// For each seat why it forfeited, or else nothing.
    #[serde(serialize_with = "as_text")]
    forfeits: Vec<Option<ForfeitReason>>,
}

impl Decision {
    /// Every move of a match, each as its own seat saw it; none unless the match is finished.
    pub fn all(log: &Log) -> Result<Vec<Self>, Unreadable> {
        let end = log.fold(None)?;
        let Some(result) = end.result() else { return Ok(Vec::new()) };
        let terms = end.creation();
        let winners: f64 = result.ranks.iter().map(|&rank| f64::from(rank == 1)).sum();
        let mut inherited = 0..terms.fork.map_or(0, |fork| fork.moves);
        let (mut decisions, mut numbers) = (Vec::new(), PerSeat::<u32>::default());
        let mut previous = None::<Match>;
        log.replay(None, |after, event| {
            if let Some(before) = previous.replace(after.clone())
                && let Some(table) = before.table()
                && let EventData::MovePlayed { seat, play: Some(play), ref signed } = event.data
                && let Some(&score) = result.scores.get(seat.index())
                && let Some(&rank) = result.ranks.get(seat.index())
            {
                numbers[seat] += 1;
                let inherited = inherited.next().is_some();
                let (kind, player, level) = match before.occupant(seat) {
                    _ if !before.contenders().contains(seat) => {
                        (SeatKind::Bot, None, Some(Level::Easy))
                    }
                    Occupant::Bot { level } => (SeatKind::Bot, None, Some(level)),
                    occupant => (SeatKind::Player, occupant.player(), None),
                };
                decisions.push(Self {
                    id: terms.id,
                    game: terms.game,
                    seq: event.seq,
                    seat,
                    number: numbers[seat],
                    at: after.updated_at(),
                    seconds: seconds(before.deciding_since(seat), after.updated_at()),
                    kind,
                    player,
                    level,
                    inherited,
                    signed: signed.is_some(),
                    rules_version: terms.rules_version,
                    players: end.rules().players(),
                    options: terms.options.clone(),
                    rated: terms.rated,
                    seeded: terms.seed.is_some(),
                    view: table.view(Viewer::Seat(seat)),
                    legal_moves: table.legal_moves(seat),
                    play,
                    effects: event.seen_by(Viewer::Seat(seat)).effects,
                    score,
                    rank,
                    win: if rank == 1 { 1.0 / winners } else { 0.0 },
                    reason: result.reason,
                    forfeits: end.seats().map(|seat| end.forfeit(seat)).collect(),
                });
            }
        })?;
        Ok(decisions)
    }
}

/// One division, so that the number is written with three decimals at most.
#[expect(clippy::cast_precision_loss, reason = "a decision takes far less than 2^52 ms")]
fn seconds(from: Timestamp, to: Timestamp) -> f64 {
    to.since(from).as_millis() as f64 / 1000.0
}

fn as_text<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&serde_json::to_string(value).map_err(S::Error::custom)?)
}

#[expect(clippy::ref_option, reason = "serde passes a field by reference")]
fn or_empty<S: Serializer>(
    value: &Option<impl Serialize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => value.serialize(serializer),
        None => serializer.serialize_str(""),
    }
}
