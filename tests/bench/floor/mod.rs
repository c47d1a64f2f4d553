//! The floor: the least that a server can do for a move, with Kharman's rules and promises.
//!
//! It speaks enough of the API for the same load. A move's token and retry key are checked, the
//! real rules judge it, it extends the chain, and it is on disk before anyone is shown a view. The
//! floor has no limits, listings, clocks, statistics, metrics or second node, never reads its
//! database and never forgets a match in play. The gap to the server is the price of all that.

mod hall;
mod journal;
mod log;

use std::convert::Infallible;
use std::net::TcpListener;
use std::path::Path;
use std::time::Instant;

use actix_web::error::{ErrorInternalServerError, ErrorUnauthorized, ErrorUnprocessableEntity};
use actix_web::http::header::{AUTHORIZATION, ContentType};
use actix_web::web::{self, Bytes, Data, Json};
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, get, post};
use futures_util::stream;
use kharman_domain::game::{DealSeed, RulesVersion};
use kharman_domain::matches::{Blueprint, Command, MatchId, SeatRequest, Seq, Visibility};
use kharman_domain::player::{Name, PlayerId};
use kharman_domain::registry::{GameId, Move};
use serde::Deserialize;
use serde_json::json;

use hall::{Hall, Sender};
use journal::Journal;

type Reply = actix_web::Result<HttpResponse>;

pub(crate) fn serve(folder: &Path) -> anyhow::Result<()> {
    let hall = Data::new(Hall::new(Journal::create(&folder.join("floor.db"))?));
    log::start();
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("The floor is serving on http://{}", listener.local_addr()?);
    let routes = || (play, join, create, follow, register);
    let server = HttpServer::new(move || App::new().app_data(hall.clone()).service(routes()));
    let server = server.tcp_nodelay(true).listen(listener)?;
    Ok(actix_web::rt::System::new().block_on(server.run())?)
}

#[derive(Deserialize)]
struct NameRequest {
    name: String,
}

#[derive(Deserialize)]
struct Terms {
    game: GameId,
    rules_version: RulesVersion,
    seats: Vec<SeatRequest>,
    visibility: Visibility,
    seed: Option<DealSeed>,
}

#[derive(Deserialize)]
struct MoveRequest {
    #[serde(rename = "move")]
    play: Move,
    expected_seq: Option<Seq>,
}

#[post("/v1/players")]
async fn register(hall: Data<Hall>, body: Json<NameRequest>) -> Reply {
    let name = Name::new(&body.name).map_err(ErrorUnprocessableEntity)?;
    let (id, token) = hall.register(name);
    Ok(HttpResponse::Ok().json(json!({"id": id, "token": token})))
}

#[get("/v1/players/me/stream")]
async fn follow(hall: Data<Hall>, request: HttpRequest) -> Reply {
    let mut frames = hall.follow(player(&hall, &request)?, client(&request));
    let frames = stream::poll_fn(move |context| {
        frames.poll_recv(context).map(|frame| frame.map(Ok::<_, Infallible>))
    });
    Ok(HttpResponse::Ok().content_type("text/event-stream").streaming(frames))
}

#[post("/v1/matches")]
async fn create(hall: Data<Hall>, request: HttpRequest, Json(terms): Json<Terms>) -> Reply {
    let mut blueprint = Blueprint::new(terms.game, terms.seats);
    (blueprint.rules_version, blueprint.seed) = (terms.rules_version, terms.seed);
    blueprint.visibility = terms.visibility;
    answer(&hall, &request, async |sender| hall.create(sender, blueprint).await).await
}

#[post("/v1/matches/{id}/join")]
async fn join(hall: Data<Hall>, request: HttpRequest, id: web::Path<MatchId>, _: Bytes) -> Reply {
    let command = Command::JOIN;
    answer(&hall, &request, async |sender| hall.command(sender, *id, command).await).await
}

#[post("/v1/matches/{id}/moves")]
async fn play(
    hall: Data<Hall>,
    request: HttpRequest,
    id: web::Path<MatchId>,
    body: Json<MoveRequest>,
) -> Reply {
    let command = Command::Play {
        seat: None,
        play: body.play,
        expected_seq: body.expected_seq,
        signature: None,
    };
    answer(&hall, &request, async |sender| hall.command(sender, *id, command).await).await
}

/// Checks the token, does the work, and logs the request.
async fn answer(
    hall: &Hall,
    request: &HttpRequest,
    work: impl AsyncFnOnce(Sender<'_>) -> anyhow::Result<Bytes>,
) -> Reply {
    let (start, player) = (Instant::now(), player(hall, request)?);
    let key = request.headers().get("idempotency-key").map(AsRef::as_ref);
    let state = work(Sender { player, key, client: client(request) }).await;
    let state = state.map_err(ErrorUnprocessableEntity)?;
    log::request(request.path(), player, start.elapsed()).map_err(ErrorInternalServerError)?;
    Ok(HttpResponse::Ok().content_type(ContentType::json()).body(state))
}

fn player(hall: &Hall, request: &HttpRequest) -> actix_web::Result<PlayerId> {
    let header = request.headers().get(AUTHORIZATION);
    let token = header.and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
    token.and_then(|token| hall.bearer(token)).ok_or_else(|| ErrorUnauthorized("unknown token"))
}

fn client(request: &HttpRequest) -> Option<&str> {
    request.query_string().strip_prefix("client=")
}
