//! The routes that append to a match.

use actix_web::{HttpResponse, post};
use kharman_domain::app::{Author, Reason};
use kharman_domain::game::{DealSeed, Language, RulesVersion, Seat};
use kharman_domain::json::Invalid;
use kharman_domain::matches::{
    Blueprint, Clock, Command, ForkTerms, JoinWithin, Joining, MatchId, SeatRequest, Seq, Snapshot,
    Visibility,
};
use kharman_domain::player::Caller;
use kharman_domain::proof::{Entropy, PublicKey, SignatureValue};
use kharman_domain::registry::{GameId, Move, Options};
use serde::Deserialize;
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::admission::visit::Work;
use crate::http::body::{Body, RetryHeader};
use crate::http::extract::{Appender, Bearer, MatchPath, Query};
use crate::http::language::Words;
use crate::http::problem::Problem;
use crate::http::reply::{Reply, created, done, done_as_json, to_json};
use crate::http::{Shared, State};

/// Names the running program that sends a command or reads a stream.
#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct ClientParam {
    /// Any text that one running program makes up, and sends with its moves, its turns and its stream
    /// of changes. That stream may then leave out a state which the program was given as an answer.
    #[validate(length(min = 1, max = 64, message = "a client id has 1 to 64 characters"))]
    #[param(min_length = 1, max_length = 64)]
    pub(crate) client: Option<String>,
}

async fn carry_out<T>(
    state: &State,
    id: MatchId,
    lang: Option<Language>,
    body: &Body<T>,
    command: Command,
) -> Reply {
    carry_out_for(None, state, id, lang, body, command).await
}

async fn carry_out_for<T>(
    reason: Option<Reason>,
    state: &State,
    id: MatchId,
    lang: Option<Language>,
    body: &Body<T>,
    command: Command,
) -> Reply {
    let (retry, me, origin) = (body.retry()?, state.session, state.client.origin);
    let work = async move |node: &Shared| {
        // Joining a fork is charged too, or a caller could start many open forks at once.
        let is_join = matches!(command, Command::Join { .. });
        if let Some(events) = is_join.then(|| node.app.queries.inherited_events(id)).flatten() {
            node.limits.forked_events.check(origin)?;
            node.limits.forked_events.charge(origin, events);
        }
        let author = Author { reason: reason.as_ref(), ..Author::new(me, retry.as_ref()) };
        Ok(node.app.commands.command(author, id, command).await?)
    };
    let task = state.clone();
    let change = async move |_: &_, _: Author<'_>| Ok(change_match(&task, id, work).await);
    Ok(done(&state.uninterrupted(None, change).await??.in_words(lang)))
}

/// Runs a use case that appends to a match.
pub(crate) async fn change_match<T: Send + 'static>(
    state: &State,
    id: MatchId,
    use_case: impl Work<T>,
) -> Result<T, Problem> {
    // Cache the match first, so that the few threads that fold logs never wait for an append.
    if !state.app.queries.is_cached(id) {
        let cache = async move |node: &Shared| {
            node.app.queries.cache(id).await;
            Ok(())
        };
        Box::pin(state.fold(cache)).await?;
    }
    state.on_match(id, use_case).await
}

/// The terms of a new match.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CreateMatchRequest {
    game: GameId,
    /// As many as the game allows. One player may hold several, and the creator need hold none.
    #[validate(length(min = 2, max = 5, message = "a match has 2 to 5 seats"))]
    #[schema(min_items = 2, max_items = 5)]
    seats: Vec<SeatRequest>,
    options: Option<Options>,
    /// `public` by default, or `unlisted` with a `seed`.
    visibility: Option<Visibility>,
    /// Seven days a move by default.
    clock: Option<Clock>,
    /// The deal seed itself. The first match on a seed to end publishes the deal to all who can see
    /// that match.
    seed: Option<DealSeed>,
    /// Needs a public, unseeded match of distinct players without bots.
    rated: Option<bool>,
    /// The newest edition by default.
    #[schema(value_type = Option<u16>, minimum = 1, maximum = 65_535)]
    rules_version: Option<RulesVersion>,
    /// Aborts the match unless it starts within this many seconds, and at once if you leave it.
    join_within: Option<JoinWithin>,
    /// A note of one line, which only you and your app are shown. Your rematch has it too.
    #[schema(min_length = 1, max_length = 200)]
    label: Option<String>,
    /// An Ed25519 public key. Your `me` seats must then sign their moves and resignations.
    signing_key: Option<PublicKey>,
}

/// Create a match
///
/// It starts at once if no seat is `open` or `invited`.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(RetryHeader, Words), request_body = CreateMatchRequest,
    responses((status = 201, description = "The new match.", body = Snapshot)),
)]
#[post("/v1/matches")]
pub(crate) async fn create_match(
    Appender(state): Appender,
    Query(Words { lang }): Query<Words>,
    body: Body<CreateMatchRequest>,
) -> Reply {
    let (retry, wish) = (body.retry()?, body.value);
    // An export shows its deal, which another table on the same seed may still be playing.
    let usual = if wish.seed.is_some() { Visibility::Unlisted } else { Visibility::Public };
    let blueprint = Blueprint {
        game: wish.game,
        rules_version: wish.rules_version.unwrap_or(wish.game.about().newest_edition()),
        options: wish.options.unwrap_or_default(),
        seats: wish.seats,
        visibility: wish.visibility.unwrap_or(usual),
        rated: wish.rated.unwrap_or_default(),
        clock: wish.clock.unwrap_or_default(),
        seed: wish.seed,
        fork: None,
        join_within: wish.join_within,
        signing_key: wish.signing_key,
    };
    let new = state.uninterrupted(retry, async move |app, me| {
        app.commands.create(me, blueprint, wish.label.as_deref()).await
    });
    new.await.map(|new| created(format!("/v1/matches/{}", new.id), &new.in_words(lang)))
}

/// Where and with whom to play on.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForkRequest {
    /// An event of the parent after which some seat was to move.
    at: Seq,
    /// As many as the parent has.
    #[validate(length(min = 2, max = 5, message = "a match has 2 to 5 seats"))]
    #[schema(min_items = 2, max_items = 5)]
    seats: Vec<SeatRequest>,
    /// Seven days a move by default.
    clock: Option<Clock>,
    /// The parent's by default. Only the parent's creator may choose a wider one.
    visibility: Option<Visibility>,
    /// An Ed25519 public key. Your `me` seats must then sign their moves and resignations.
    signing_key: Option<PublicKey>,
}

/// Play on from a position of a finished match
///
/// The fork has its parent's game, rules, options and deal, and its own secret and
/// chain. When it starts, it appends the parent's moves up to `at`.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, RetryHeader, Words), request_body = ForkRequest,
    responses(
        (status = 201, description = "The new match.", body = Snapshot),
        (status = 409, description = "`match_not_finished`."),
    ),
)]
#[post("/v1/matches/{id}/forks")]
pub(crate) async fn fork_match(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(Words { lang }): Query<Words>,
    body: Body<ForkRequest>,
) -> Reply {
    let (retry, ForkRequest { at, seats, clock, visibility, signing_key }) =
        (body.retry()?, body.value);
    let terms = ForkTerms { seats, clock: clock.unwrap_or_default(), visibility, signing_key };
    let (me, origin) = (state.session, state.client.origin);
    let fork = state.bulk(async move |node| {
        node.limits.forked_events.check(origin)?;
        let author = Author::new(me, retry.as_ref());
        let fork = node.app.commands.fork(author, (id, at), terms).await?;
        node.limits.forked_events.charge(origin, i64::from(at).try_into().unwrap_or(u32::MAX));
        Ok(fork)
    });
    fork.await.map(|fork| created(format!("/v1/matches/{}", fork.id), &fork.in_words(lang)))
}

/// Your part in the new deal.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RematchRequest {
    /// Ignored in the call that creates the rematch.
    entropy: Option<Entropy>,
    /// An Ed25519 public key. The seat must then sign its moves and its resignation.
    signing_key: Option<PublicKey>,
}

/// Play again
///
/// Every player of a match that is over gets the same rematch, and joins it by this call. It has
/// the same terms and a fresh deal, with each seat moved on by one.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, RetryHeader, Words), request_body = Option<RematchRequest>,
    responses(
        (status = 200, description = "The rematch, with you joined.", body = Snapshot),
        (status = 403, description = "`not_your_seat`, or `forbidden`: another player is erased, is suspended or blocks you, or a seat stayed empty."),
        (status = 409, description = "`match_not_over`, or `match_not_playing` if the rematch was aborted."),
    ),
)]
#[post("/v1/matches/{id}/rematch")]
pub(crate) async fn rematch(
    Bearer(state): Bearer,
    MatchPath { id }: MatchPath,
    Query(Words { lang }): Query<Words>,
    body: Body<RematchRequest>,
) -> Reply {
    let RematchRequest { entropy, signing_key } = body.value;
    let (me, retry, with) = (state.session, body.retry()?, Joining { entropy, signing_key });
    let answer = state.bulk(async move |node| {
        Ok(node.app.rematches.join(Author::new(me, retry.as_ref()), id, with).await?)
    });
    Ok(done(&answer.await?.in_words(lang)))
}

/// Which seat to take.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct JoinRequest {
    /// By default your invitation, or else the lowest open seat.
    seat: Option<Seat>,
    entropy: Option<Entropy>,
    /// An Ed25519 public key. The seat must then sign its moves and its resignation.
    signing_key: Option<PublicKey>,
}

/// Take a seat
///
/// The match starts when its last seat fills. An invited player must join too.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, RetryHeader, Words), request_body = Option<JoinRequest>,
    responses(
        (status = 200, description = "The match from the seat taken.", body = Snapshot),
        (status = 409, description = "`match_full`, or `match_not_playing` if it was aborted."),
    ),
)]
#[post("/v1/matches/{id}/join")]
pub(crate) async fn join_match(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(Words { lang }): Query<Words>,
    body: Body<JoinRequest>,
) -> Reply {
    let JoinRequest { seat, entropy, signing_key } = body.value;
    carry_out(
        &state,
        id,
        lang,
        &body,
        Command::Join { seat, with: Joining { entropy, signing_key } },
    )
    .await
}

/// Which seat to give up.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GiveUpRequest {
    /// Needed only if you have several.
    seat: Option<Seat>,
    /// To resign: the last `seq` that you saw. It is refused if your seat has moved since.
    expected_seq: Option<Seq>,
    /// To resign a seat that has a `signing_key`: its signature, for `expected_seq`.
    signature: Option<SignatureValue>,
}

/// Leave or decline before the start
///
/// A seat that was kept for you opens to no stranger, so the match aborts. Any other opens again.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, RetryHeader, Words), request_body = Option<GiveUpRequest>,
    responses(
        (status = 200, description = "The match.", body = Snapshot),
        (status = 409, description = "`match_not_open`, or `match_not_playing` if it is over."),
    ),
)]
#[post("/v1/matches/{id}/leave")]
pub(crate) async fn leave_match(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(Words { lang }): Query<Words>,
    body: Body<GiveUpRequest>,
) -> Reply {
    let GiveUpRequest { seat, expected_seq: None, signature: None } = body.value else {
        let field = if body.value.signature.is_some() { "signature" } else { "expected_seq" };
        return Err(Invalid::new(field, "this is only for resigning").into());
    };
    carry_out(&state, id, lang, &body, Command::Leave { seat }).await
}

/// Resign after the start
///
/// An easy bot plays the seat on. When only one seat is left, the match finishes.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, RetryHeader, Words), request_body = Option<GiveUpRequest>,
    responses(
        (status = 200, description = "The match.", body = Snapshot),
        (status = 409, description = "`match_not_playing` or `stale_seq`."),
    ),
)]
#[post("/v1/matches/{id}/resign")]
pub(crate) async fn resign_match(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(Words { lang }): Query<Words>,
    body: Body<GiveUpRequest>,
) -> Reply {
    let GiveUpRequest { seat, expected_seq, signature } = body.value;
    carry_out(&state, id, lang, &body, Command::Resign { seat, expected_seq, signature }).await
}

/// Why a match is called off.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AbortRequest {
    /// Only for the operator: one line for the audit log, which the match's players can read.
    #[schema(min_length = 1, max_length = 200)]
    reason: Option<String>,
}

/// Call a match off
///
/// Its creator may before the start, and the operator at any time.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, RetryHeader, Words), request_body = Option<AbortRequest>,
    responses(
        (status = 200, description = "The aborted match.", body = Snapshot),
        (status = 409, description = "`match_not_playing`: it is already over."),
    ),
)]
#[post("/v1/matches/{id}/abort")]
pub(crate) async fn abort_match(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(Words { lang }): Query<Words>,
    body: Body<AbortRequest>,
) -> Reply {
    let reason = body.value.reason.clone().map(Reason::new).transpose()?;
    if reason.is_some() && state.session.caller() != Caller::Operator {
        return Err(Invalid::new("reason", "only the operator's reasons are recorded").into());
    }
    carry_out_for(reason, &state, id, lang, &body, Command::Abort).await
}

/// A move, and who makes it.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MoveRequest {
    /// Needed only if you hold several seats.
    seat: Option<Seat>,
    #[serde(rename = "move")]
    #[schema(value_type = Move)]
    play: Value,
    /// The last `seq` that you saw. The move is refused if your seat has had a new decision since;
    /// moves that other seats make at the same time never conflict.
    expected_seq: Option<Seq>,
    /// Needed, with `expected_seq`, if the seat has a `signing_key`.
    signature: Option<SignatureValue>,
}

/// Make a move
///
/// The answer comes once the move is on disk, and before any bot replies.
#[utoipa::path(
    tag = "matches", security(("bearer" = [])), params(MatchPath, ClientParam, RetryHeader, Words), request_body = MoveRequest,
    responses(
        (status = 200, description = "The match as the moving seat sees it.", body = Snapshot),
        (status = 409, description = "`match_not_playing`, `stale_seq` or `not_your_turn`."),
        (status = 422, description = "`invalid_request`, `idempotency_key_reused`, or `illegal_move` with its `rule`."),
    ),
)]
#[post("/v1/matches/{id}/moves")]
pub(crate) async fn play_move(
    Appender(state): Appender,
    MatchPath { id }: MatchPath,
    Query(ClientParam { client }): Query<ClientParam>,
    Query(Words { lang }): Query<Words>,
    body: Body<MoveRequest>,
) -> Reply {
    let MoveRequest { seat, ref play, expected_seq, signature } = body.value;
    let play = Move::from_json(play).map_err(|invalid| invalid.under("move"))?;
    let (session, retry) = (state.session, body.retry()?);
    let scene = change_match(&state, id, async move |node| {
        let author = Author { client: client.as_deref(), ..Author::new(session, retry.as_ref()) };
        Ok(node
            .app
            .moves
            .play(author, id, Command::Play { seat, play, expected_seq, signature })
            .await?)
    });
    Ok(done_as_json(HttpResponse::Ok(), scene.await?.render(lang, to_json)))
}
