//! Totals turned into what an analyst reads.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::figures::Seatings;
use super::{Figures, LeftOut};
use crate::bot::Share;
use crate::game::RulesVersion;
use crate::registry::GameId;

/// Figures over public, unseeded matches that were played to their end.
#[derive(Debug, Serialize, ToSchema)]
pub struct Stats {
    pub game: GameId,
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    /// The number of matches counted.
    pub matches: u64,
    pub left_out: LeftOut,
    /// How many finished matches, of any game, the server has yet to look at. It is 0 unless the
    /// server is counting anew, as after an upgrade.
    pub pending: u64,
    /// The matches of every edition under the same filters. Only `rules_version` is in the figures.
    pub editions: Vec<EditionStats>,
    /// How each seat fares, in order.
    pub seats: Vec<SeatStats>,
    /// How many seats ended with each score.
    pub scores: Vec<Bucket>,
    /// How many matches took each number of moves.
    pub lengths: Vec<Bucket>,
    /// What each source of points brings.
    pub sources: Vec<SourceStats>,
    /// Every card that was acquired or played, by id.
    pub cards: Vec<CardStats>,
}

/// How much one edition of the rules has been played.
#[derive(Debug, Serialize, ToSchema)]
pub struct EditionStats {
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    /// The number of matches that its statistics count.
    pub matches: u64,
}

/// How one seat fares.
#[derive(Debug, Serialize, ToSchema)]
pub struct SeatStats {
    /// The seat, from 0.
    pub seat: u8,
    /// The matches that had this seat.
    pub matches: u64,
    #[serde(flatten)]
    pub share: Share,
    /// The `win_share` that chance alone would give, at the tables where these seats sat.
    pub chance: f64,
    /// Its final score, on average.
    pub mean_score: f64,
}

/// One bar of a distribution.
#[derive(Debug, Serialize, ToSchema)]
pub struct Bucket {
    /// The score, or the number of moves.
    pub value: i32,
    /// How often it came up.
    pub count: u64,
}

/// What one source of points brings.
#[derive(Debug, Serialize, ToSchema)]
pub struct SourceStats {
    /// The id of one of the game's `sources`.
    pub source: &'static str,
    /// The seats counted, over all matches.
    pub seats: u64,
    /// The points of them all.
    pub total: i64,
    /// The points of one seat, on average.
    pub mean: f64,
}

/// How the owners of one card fare.
#[derive(Debug, Serialize, ToSchema)]
pub struct CardStats {
    /// The id of one of the game's `cards`.
    pub card: String,
    /// What sort of card it is, such as `building` or `skill`. Compare cards of one kind.
    pub kind: &'static str,
    /// The copies acquired.
    pub acquired: i64,
    /// The copies built, used or otherwise put into play, however they were come by.
    pub played: i64,
    /// The seats that acquired at least one, over all matches: the sample behind `win_share`.
    pub owners: u64,
    #[serde(flatten)]
    pub share: Share,
    /// The `win_share` that chance alone would give, at the tables where these seats sat.
    pub chance: f64,
    pub when_played: PlayedStats,
}

/// How the seats fare that put a card into play.
#[derive(Debug, Serialize, ToSchema)]
pub struct PlayedStats {
    /// The seats that played at least one, over all matches: the sample behind `win_share`.
    pub owners: u64,
    #[serde(flatten)]
    pub share: Share,
    /// The `win_share` that chance alone would give, at the tables where these seats sat.
    pub chance: f64,
}

impl Seatings {
    fn share(self) -> Share {
        Share::new(self.wins, self.count)
    }

    fn chance(self) -> f64 {
        Share::new(self.by_chance, self.count).win_share
    }
}

impl Stats {
    pub(crate) fn new(
        game: GameId,
        rules_version: RulesVersion,
        mut totals: BTreeMap<RulesVersion, Figures>,
    ) -> Self {
        let count = |rules_version| {
            let matches = totals.get(&rules_version).map_or(0, Figures::matches);
            EditionStats { rules_version, matches }
        };
        let editions = game.about().rules_versions().map(count).collect();
        let figures = totals.remove(&rules_version).unwrap_or_default();
        let (matches, cards) = (figures.matches(), cards(game, rules_version, &figures));
        let all_seats = figures.scores.values().sum();
        let seats = figures.seats.into_iter().map(|(seat, it)| SeatStats {
            seat,
            matches: it.count,
            share: it.share(),
            chance: it.chance(),
            mean_score: mean(it.total, it.count),
        });
        let sources = game.sources(rules_version).iter().map(|source| {
            let total = figures.sources.get(source.id).copied().unwrap_or_default();
            SourceStats { source: source.id, seats: all_seats, total, mean: mean(total, all_seats) }
        });
        Self {
            game,
            rules_version,
            matches,
            left_out: figures.left_out,
            pending: 0,
            editions,
            seats: seats.collect(),
            scores: buckets(figures.scores),
            lengths: buckets(figures.lengths),
            sources: sources.collect(),
            cards,
        }
    }
}

fn cards(game: GameId, version: RulesVersion, figures: &Figures) -> Vec<CardStats> {
    let stats = game.card_kinds(version).into_iter().map(|(card, kind)| {
        let [acquired, played] = [&figures.acquired, &figures.played]
            .map(|cards| cards.get(&card).copied().unwrap_or_default());
        CardStats {
            card,
            kind,
            acquired: acquired.total,
            played: played.total,
            owners: acquired.count,
            share: acquired.share(),
            chance: acquired.chance(),
            when_played: PlayedStats {
                owners: played.count,
                share: played.share(),
                chance: played.chance(),
            },
        }
    });
    stats.filter(|it| it.acquired + it.played > 0).collect()
}

fn buckets(counts: BTreeMap<i32, u64>) -> Vec<Bucket> {
    counts.into_iter().map(|(value, count)| Bucket { value, count }).collect()
}

#[expect(clippy::cast_precision_loss, reason = "totals stay far below 2^52")]
fn mean(total: i64, count: u64) -> f64 {
    total as f64 / count.max(1) as f64
}
