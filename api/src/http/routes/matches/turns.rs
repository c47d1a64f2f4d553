//! The routes that take several moves at a time.

use actix_web::post;
use kharman_domain::app::Author;
use kharman_domain::game::Seat;
use kharman_domain::json::Invalid;
use kharman_domain::matches::{Preview, Seq, Snapshot, Turn};
use kharman_domain::proof::SignatureValue;
use kharman_domain::registry::Move;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use validator::Validate;

use super::commands::{ClientParam, change_match};
use crate::http::body::{Body, RetryHeader};
use crate::http::extract::{Appender, MatchPath, Query};
use crate::http::language::Words;
use crate::http::problem::{Document, Problem};
use crate::http::reply::{Reply, done};
use crate::http::{State, language};

fn read_moves(moves: &[Value]) -> Result<Vec<Move>, Invalid> {
    let read =
        |(index, play)| Move::from_json(play).map_err(|it| it.under(&format!("moves[{index}]")));
    moves.iter().enumerate().map(read).collect()
}

/// Moves to try.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PreviewRequest {
    /// Needed only if you hold several seats.
    seat: Option<Seat>,
    /// The seat's own moves, in order.
    #[validate(length(max = 32, message = "a preview has at most 32 moves"))]
    #[schema(value_type = Vec<Move>, max_items = 32)]
    moves: Vec<Value>,
    /// Picks one of the positions that the seat cannot tell from the true one; 0 by default.
    #[validate(range(max = 9_007_199_254_740_991_u64, message = "a sample is below 2^53"))]
    #[schema(maximum = 9_007_199_254_740_991_u64)]
    sample: Option<u64>,
}

/// See what moves would do
///
/// The moves are played on a position that is imagined from the seat's view, never on the true one,
/// and nothing is stored. The same rules, options, view and `sample` give the same answer in any
/// match. A refusal names its move in `field`.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath), request_body = PreviewRequest,
    responses(
        (status = 200, description = "The position after the moves.", body = Preview),
        (status = 409, description = "`match_not_playing` or `not_your_turn`."),
        (status = 422, description = "`invalid_request`, or `illegal_move` with its `rule`."),
    ),
)]
#[post("/v1/matches/{id}/previews")]
pub(crate) async fn preview_moves(
    state: State,
    MatchPath { id }: MatchPath,
    body: Result<Body<PreviewRequest>, Problem>,
) -> Reply {
    // A token of any scope will do. A missing one is reported before a fault in the body.
    let me = state.session;
    me.player()?;
    let PreviewRequest { seat, moves, sample } = body?.value;
    let (moves, sample) = (read_moves(&moves)?, sample.unwrap_or_default());
    let preview = state.on_match(id, async move |node| {
        Ok(node.app.moves.preview(me, id, seat, &moves, sample).await??)
    });
    Ok(done(&preview.await?))
}

/// Moves to make, and who makes them.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TurnRequest {
    /// Needed only if you hold several seats.
    seat: Option<Seat>,
    /// The seat's own moves, in order.
    #[validate(length(min = 1, max = 32, message = "a turn has 1 to 32 moves"))]
    #[schema(value_type = Vec<Move>, min_items = 1, max_items = 32)]
    moves: Vec<Value>,
    /// The last `seq` that you saw, as for a single move.
    expected_seq: Option<Seq>,
    /// One for each move, with `expected_seq`, if the seat has a `signing_key`.
    #[serde(default)]
    #[schema(max_items = 32)]
    signatures: Vec<SignatureValue>,
}

/// What came of a turn.
#[derive(Serialize, ToSchema)]
struct PlayedTurn {
    r#match: Snapshot,
    /// How many of the moves were made.
    #[schema(value_type = u32, minimum = 1, maximum = 32)]
    played: usize,
    /// Why the next was not, as it would have been answered alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<Document>,
}

/// Make several moves at once
///
/// They are judged one by one and stored together. The moves before a refused one stand, and those
/// after it are dropped. If the first is refused, that is the error.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, ClientParam, RetryHeader, Words), request_body = TurnRequest,
    responses(
        (status = 200, description = "At least the first move was made.", body = PlayedTurn),
        (status = 409, description = "`match_not_playing`, `stale_seq` or `not_your_turn`."),
        (status = 422, description = "`invalid_request`, `idempotency_key_reused`, or `illegal_move` with its `rule`."),
    ),
)]
#[post("/v1/matches/{id}/turns")]
pub(crate) async fn play_turn(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(ClientParam { client }): Query<ClientParam>,
    Query(Words { lang }): Query<Words>,
    body: Body<TurnRequest>,
) -> Reply {
    let TurnRequest { seat, ref moves, expected_seq, ref signatures } = body.value;
    let turn =
        Turn { seat, moves: read_moves(moves)?, expected_seq, signatures: signatures.clone() };
    let (session, retry) = (state.session, body.retry()?);
    let turn = change_match(&state, id, async move |node| {
        let author = Author { client: client.as_deref(), ..Author::new(session, retry.as_ref()) };
        Ok(node.app.moves.play_turn(author, id, &turn).await?)
    });
    let turn = turn.await?;
    let language = language::preferred(&state.request);
    let refusal = turn.refusal.map(|it| Problem::from(it).document(language));
    Ok(done(&PlayedTurn {
        r#match: turn.scene.snapshot().in_words(lang),
        played: turn.played,
        refusal,
    }))
}
