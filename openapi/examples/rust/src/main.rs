//! Plays one match against a bot. Its arguments are the server's URL and the game.

#![expect(clippy::result_large_err, reason = "the generated errors hold a whole problem")]

use std::time::Duration;
use std::{env, thread};

use kharman_client::apis::configuration::Configuration;
use kharman_client::apis::{Error, matches_api, players_api};
use kharman_client::models::{
    BotLevel, BotSeatRequest, CreateMatchRequest, Match, MatchStatus, MeSeatRequest, Move,
    MoveRequest, NameRequest, SeatRequest,
};
use reqwest::StatusCode;
use reqwest::blocking::Client;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const ATTEMPTS: u32 = 8;

fn main() -> Outcome<()> {
    let mut api = Configuration {
        base_path: env::args().nth(1).unwrap_or("http://127.0.0.1:8080".into()),
        client: Client::builder().timeout(Duration::from_secs(40)).build()?,
        ..Configuration::default()
    };
    let player = send(|_| players_api::create_player(&api, NameRequest::new("Tahmineh".into())))?;
    api.bearer_access_token = Some(player.token);

    // The enum writes the tag, so a variant's own `kind` stays empty.
    let bot = BotSeatRequest { level: BotLevel::Easy, ..BotSeatRequest::default() };
    let terms = CreateMatchRequest::new(
        env::args().nth(2).unwrap_or("orchard".into()),
        vec![
            SeatRequest::MeSeatRequest(MeSeatRequest::default()),
            SeatRequest::BotSeatRequest(bot),
        ],
    );
    let mut table = send(|key| matches_api::create_match(&api, terms.clone(), key, None, None))?;
    while table.status == MatchStatus::Playing {
        table = step(&api, &table)?;
    }
    let Match { id, status, seq, result, .. } = table;
    println!("Match {id} is {status}: {:?}", result.unwrap_or_default().scores);

    let (reveal, at) = (Some(true), Some(seq / 2));
    let past = send(|_| {
        matches_api::get_match(&api, &id, None, reveal, at, None, None, None, None, None)
    })?;
    println!("At event {} it stood at {:?}", past.seq, past.scores.unwrap_or_default());
    Ok(())
}

/// Makes a move, or waits up to 30 seconds for someone else's.
fn step(api: &Configuration, table: &Match) -> Outcome<Match> {
    let (id, seq) = (&table.id, Some(table.seq));
    let Some(chosen) = choose(&table.legal_moves) else {
        return send(|_| {
            matches_api::get_match(api, id, None, None, None, seq, Some(30), None, None, None)
        });
    };
    let request = MoveRequest { expected_seq: seq, ..MoveRequest::new(chosen.clone()) };
    send(|key| matches_api::play_move(api, id, request.clone(), None, key, None, None))
}

/// Each kind of move is a variant. This sells when it can, and else is random.
fn choose(moves: &[Move]) -> Option<&Move> {
    let sale = moves.iter().find(|it| matches!(it, Move::OrchardSellMove(_)));
    sale.or_else(|| fastrand::choice(moves))
}

/// Repeats a request, with one key, until an answer comes that waiting would not change.
///
/// The generated errors have no headers, so this cannot read `Retry-After`.
fn send<T, E>(request: impl Fn(Option<&str>) -> Result<T, Error<E>>) -> Outcome<T> {
    let key = format!("{:032x}", fastrand::u128(..));
    let is_passing = |it: StatusCode| it.is_server_error() || it == StatusCode::TOO_MANY_REQUESTS;
    for attempt in 1..=ATTEMPTS {
        match request(Some(&key)) {
            Ok(answer) => return Ok(answer),
            Err(Error::ResponseError(refusal)) if !is_passing(refusal.status) => {
                return Err(refusal.content.into());
            }
            Err(Error::Serde(error)) => return Err(error.into()),
            Err(error) => eprintln!("retrying after {error}"),
        }
        thread::sleep(Duration::from_millis(250 << attempt));
    }
    Err(format!("gave up after {ATTEMPTS} attempts").into())
}
