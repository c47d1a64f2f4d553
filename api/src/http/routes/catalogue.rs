//! The games, their cards and their rules.

use actix_web::get;
use kharman_domain::game::{Card, GameOption, Label, Language, RulesVersion, Text};
use kharman_domain::json::Invalid;
use kharman_domain::registry::{GameId, Options, Ruleset};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::extract::{GamePath, Query};
use crate::http::paging::listing;
use crate::http::reply::Reply;

/// The edition that was asked for, or else the newest. One that the game lacks is refused.
pub(super) fn edition(game: GameId, asked: Option<RulesVersion>) -> Result<Ruleset, Invalid> {
    let about = game.about();
    let version = asked.unwrap_or(about.newest_edition());
    Ruleset::new(game, version, (*about.players.start()).into(), &Options::default())
}

/// A game, in brief.
#[derive(Serialize, ToSchema)]
struct GameSummary {
    id: GameId,
    name: &'static Text,
    summary: &'static Text,
    /// The fewest seats in a match.
    min_players: u8,
    /// The most seats in a match.
    max_players: u8,
    /// Every edition of its rules.
    rules_versions: Vec<u16>,
    /// What a match of it may choose.
    options: &'static [GameOption],
}

impl From<GameId> for GameSummary {
    fn from(id: GameId) -> Self {
        let about = id.about();
        Self {
            id,
            name: &about.name,
            summary: &about.summary,
            min_players: *about.players.start(),
            max_players: *about.players.end(),
            rules_versions: about.rules_versions().collect(),
            options: about.options,
        }
    }
}

listing!(GameList: all of GameSummary, "Every game.");

/// List the games
///
/// Each comes with its player counts, its editions and the options that a match may choose.
#[utoipa::path(tag = "games", responses((status = 200, description = "Every game.", body = GameList)))]
#[get("/v1/games")]
pub(super) async fn list_games(state: State) -> Reply {
    Ok(state.cacheable(&GameList { items: GameId::ALL.iter().map(|&id| id.into()).collect() }))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(super) struct Edition {
    /// The edition of the rules; by default the newest.
    #[param(value_type = Option<u16>, minimum = 1, maximum = 65_535)]
    rules_version: Option<RulesVersion>,
}

/// One edition of a game, with all its cards.
#[derive(Serialize, ToSchema)]
struct Game {
    #[serde(flatten)]
    summary: GameSummary,
    /// The edition of the rules.
    rules_version: u16,
    default_options: Options,
    /// Where points come from, in the order of a result's `breakdown`.
    sources: &'static [Label],
    /// Every kind of card, with its text.
    cards: Vec<Card>,
}

/// Read a game's cards and options
///
/// Views, moves and effects name cards by id; here are their names and texts in each language.
#[utoipa::path(tag = "games", params(GamePath, Edition), responses(
    (status = 200, description = "The game.", body = Game),
))]
#[get("/v1/games/{game}")]
pub(super) async fn get_game(
    state: State,
    Query(Edition { rules_version }): Query<Edition>,
    GamePath { game }: GamePath,
) -> Reply {
    let rules = edition(game, rules_version)?;
    let (rules_version, default_options) = (rules.version(), rules.options().clone());
    let (sources, cards) = (game.sources(rules_version), game.cards(rules_version));
    Ok(state.cacheable(&Game {
        summary: game.into(),
        rules_version,
        default_options,
        sources,
        cards,
    }))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(super) struct Translation {
    /// English by default.
    #[serde(default)]
    #[param(inline)]
    lang: Language,
}

/// The whole rules of one edition of a game.
#[derive(Serialize, ToSchema)]
#[schema(as = Rules)]
struct Rulebook {
    game: GameId,
    /// The edition of the rules.
    rules_version: u16,
    lang: Language,
    /// Markdown. A line that starts `- **O5**` holds the rule with that id.
    text: &'static str,
}

/// Read a game's rules
///
/// The `rule` of an `illegal_move` problem is the id of one of them.
#[utoipa::path(tag = "games", params(GamePath, Edition, Translation), responses(
    (status = 200, description = "The rules.", body = Rulebook),
))]
#[get("/v1/games/{game}/rules")]
pub(super) async fn get_rules(
    state: State,
    Query(Edition { rules_version }): Query<Edition>,
    Query(Translation { lang }): Query<Translation>,
    GamePath { game }: GamePath,
) -> Reply {
    let rules_version = edition(game, rules_version)?.version();
    let text = game.about().rulebook(rules_version).map_or("", |it| it.in_language(lang));
    Ok(state.cacheable(&Rulebook { game, rules_version, lang, text }))
}
