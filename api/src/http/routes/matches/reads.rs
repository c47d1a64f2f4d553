//! The routes that read matches.

use std::time::Duration;

use actix_web::get;
use kharman_domain::app::{Error, ListFilter, ScorePoint, Session};
use kharman_domain::game::Seat;
use kharman_domain::json::Invalid;
use kharman_domain::matches::{Event, MatchId, Seq, Sight, Snapshot, Status, Summary};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use crate::http::admission::streams::StreamSlot;
use crate::http::extract::{MatchPath, Query};
use crate::http::language::Words;
use crate::http::paging::{EventRange, cut, listing};
use crate::http::reply::Reply;
use crate::http::{Shared, State};

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct SightParams {
    /// Whose view to take; by default one of your seats, or else a spectator's. Until the match is
    /// over, only the operator may ask for a seat that is not their own.
    seat: Option<Seat>,
    /// Show every secret. Until the match is over, only the operator may.
    reveal: Option<bool>,
}

impl From<SightParams> for Sight {
    fn from(params: SightParams) -> Self {
        Self { seat: params.seat, reveal: params.reveal.unwrap_or_default() }
    }
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct Moment {
    /// Read the match as it was just after this event.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 2_147_483_647)]
    at: Option<Seq>,
    /// With `wait`: answer as soon as the match's `seq` is above this.
    after: Option<Seq>,
    /// The most seconds to wait for that. Then the match is sent as it is.
    #[validate(range(max = 30, message = "wait from 0 to 30 seconds"))]
    #[param(maximum = 30)]
    wait: Option<u32>,
}

/// Read a match
///
/// Now, at an earlier event, or as a long poll that waits for the next one.
#[utoipa::path(tag = "matches", params(MatchPath, SightParams, Moment, Words), responses(
    (status = 200, description = "The match.", body = Snapshot),
    (status = 403, description = "`not_your_seat` or `forbidden`: that viewpoint is closed to you."),
))]
#[get("/v1/matches/{id}")]
pub(crate) async fn get_match(
    state: State,
    MatchPath { id }: MatchPath,
    Query(sight): Query<SightParams>,
    Query(moment): Query<Moment>,
    Query(Words { lang }): Query<Words>,
) -> Reply {
    let (session, sight) = (state.session, sight.into());
    state.catch_up().await?;
    match (moment.after, moment.wait) {
        (None, Some(1..)) => {
            return Err(Invalid::new("after", "say which `seq` to wait past").into());
        }
        (Some(after), Some(wait @ 1..)) => {
            let slot = StreamSlot::take(&state)?;
            let feed = state.on_match(id, async move |node| {
                Ok(node.app.match_feeds.follow(session, id, sight, after).await?)
            });
            slot.long_poll(Duration::from_secs(wait.into()), feed.await?.wait()).await?;
        }
        _ => {}
    }
    let Some(at) = moment.at else {
        let snapshot = state
            .on_match(id, async move |node| Ok(node.app.queries.get(session, id, sight).await?));
        return Ok(state.cacheable(&snapshot.await?.in_words(lang)));
    };
    let past = async move |it: &Shared| {
        Ok(it.app.queries.get_at(session, id, sight, at).await?.in_words(lang))
    };
    if state.app.queries.has_history(id) {
        return Ok(state.cacheable(&past(&state).await?));
    }
    state.cacheable_in_bulk(past).await
}

listing!(EventList: a page of Event, "Events in order.");

/// Read a match's events
///
/// How an event looks from a viewpoint never changes, so events can be kept for ever.
#[utoipa::path(tag = "matches", params(MatchPath, EventRange, Words, SightParams), responses(
    (status = 200, description = "The events.", body = EventList),
    (status = 403, description = "`not_your_seat` or `forbidden`: that viewpoint is closed to you."),
))]
#[get("/v1/matches/{id}/events")]
pub(crate) async fn list_events(
    state: State,
    MatchPath { id }: MatchPath,
    Query(sight): Query<SightParams>,
    Query(range): Query<EventRange>,
    Query(Words { lang }): Query<Words>,
) -> Reply {
    let (session, (after, limit)) = (state.session, range.settled());
    let page = state.cacheable_in_bulk(async move |node| {
        let (queries, sight) = (&node.app.queries, sight.into());
        let to_read = limit as usize + 1;
        let mut items = queries.events(lang, session, id, sight, after, to_read).await?;
        Ok(EventList { next_cursor: cut(&mut items, limit, |it| it.seq), items })
    });
    page.await
}

listing!(Timeline: all of ScorePoint, "The scores after each move.");

/// Read each seat's score after each move
///
/// A score is what the seat would have if the game ended there.
#[utoipa::path(tag = "analytics", params(MatchPath), responses(
    (status = 200, description = "One point for each move so far.", body = Timeline),
))]
#[get("/v1/matches/{id}/timeline")]
pub(crate) async fn get_timeline(state: State, MatchPath { id }: MatchPath) -> Reply {
    let session = state.session;
    let items = state.bulk(async move |node| Ok(node.app.queries.timeline(session, id).await?));
    Ok(state.cacheable(&Timeline { items: items.await? }))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct ListParams {
    /// Only matches of this game.
    game: Option<GameId>,
    /// Only matches with this status.
    status: Option<Status>,
    /// Only matches in which this player holds a seat or an invitation: an id, or with a token `me`.
    // It has no pattern, because the check of compatibility takes even a wider one for a break.
    #[param(value_type = Option<String>)]
    player: Option<Whom>,
    /// Only matches in which you are to move. Needs a token.
    my_turn: Option<bool>,
    /// The most matches to send.
    #[validate(range(min = 1, max = 200, message = "a limit is from 1 to 200"))]
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9a-f]{32}$")]
    cursor: Option<MatchId>,
    /// Only matches to which you are invited, and have not answered. Needs a token.
    invited: Option<bool>,
    /// Only matches that this player made: an id, or with a token `me`.
    #[param(value_type = Option<String>, pattern = "^([0-9a-f]{32}|me)$")]
    creator: Option<Whom>,
    /// Only matches to which you gave this label, or with an app's token those to which its users did.
    #[param(max_length = 200)]
    label: Option<String>,
}

/// A player as a filter names them.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Whom {
    Me,
    Player(PlayerId),
}

impl TryFrom<String> for Whom {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match &*text {
            "me" => Ok(Self::Me),
            id => id.parse().map(Self::Player).map_err(|not_hex| format!("{not_hex}, or `me`")),
        }
    }
}

impl Whom {
    pub(crate) fn id(self, session: Session) -> Result<PlayerId, Error> {
        if let Self::Player(id) = self { Ok(id) } else { session.player() }
    }
}

listing!(MatchPage: a page of Summary, "A page of matches, newest first.");

/// List matches
///
/// Public matches and your own, newest first.
#[utoipa::path(tag = "matches", params(ListParams), responses(
    (status = 200, description = "One page.", body = MatchPage),
    (status = 403, description = "`forbidden`: the operator is not a player."),
))]
#[get("/v1/matches")]
pub(crate) async fn list_matches(state: State, Query(params): Query<ListParams>) -> Reply {
    let (session, limit) = (state.session, params.limit.unwrap_or(50));
    let filter = ListFilter {
        game: params.game,
        status: params.status,
        player: params.player.map(|whom| whom.id(session)).transpose()?,
        creator: params.creator.map(|whom| whom.id(session)).transpose()?,
        invited: params.invited.unwrap_or_default(),
        my_turn: params.my_turn.unwrap_or_default(),
        before: params.cursor,
        limit: limit + 1,
    };
    let page = state.cacheable_in_bulk(async move |node| {
        let mut items = node.app.queries.list(session, &filter, params.label.as_deref()).await?;
        Ok(MatchPage { next_cursor: cut(&mut items, limit, |it| it.outline.id), items })
    });
    page.await
}
