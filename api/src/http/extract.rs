//! The parts of a request other than its body.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use kharman_domain::app::{Error, Session};
use kharman_domain::json::Invalid;
use kharman_domain::matches::MatchId;
use kharman_domain::player::{Caller, PlayerId, Scope};
use kharman_domain::registry::GameId;
use kharman_domain::tournament::TournamentId;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use validator::Validate;

use super::State;
use super::problem::{Code, Problem};

/// Implements `FromRequest` for something that needs no waiting.
macro_rules! extractor {
    ($(impl $name:ident$(<$parameter:ident>)?: |$request:ident| $body:block)+) => {$(
        impl$(<$parameter: DeserializeOwned + Validate>)? FromRequest for $name$(<$parameter>)? {
            type Error = Problem;
            type Future = Ready<Result<Self, Problem>>;

            fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
                let extract = |$request: &HttpRequest| $body;
                ready(extract(request))
            }
        }
    )+};
}

/// The caller, with or without a token.
pub(crate) struct Anyone(pub(super) Session);

/// A caller with a token. For any method but a read, it must allow play and not be suspended.
pub(crate) struct Bearer(pub(super) Session);

/// The node and a caller with a token, for a route that succeeds only through an append. The
/// append checks the token, which spares the query that [`State`] makes.
pub(crate) struct Appender(pub(super) State, pub(super) Session);

/// Valid query parameters. An empty `cursor` is an absent one.
pub(crate) struct Params<T>(pub(super) T);

/// The match in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct MatchPath {
    /// The match's id.
    pub(crate) id: MatchId,
}

/// The player in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct PlayerPath {
    /// The player's id.
    pub(crate) id: PlayerId,
}

/// The tournament in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct TournamentPath {
    /// The tournament's id.
    pub(crate) id: TournamentId,
}

/// The game in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct GamePath {
    /// The game's id.
    pub(crate) game: GameId,
}

extractor! {
    impl Anyone: |request| {
        Ok(Self(session(request)))
    }

    impl Bearer: |request| {
        let session = session(request);
        if session.caller() == Caller::Stranger {
            return Err(Error::Unauthorized.into());
        }
        if !request.method().is_safe() {
            State::unconfirmed(request)?.demand(Scope::Play)?;
        }
        Ok(Self(session))
    }

    impl Appender: |request| {
        let Bearer(session) = Bearer::extract(request).into_inner()?;
        let state = State::unconfirmed(request)?;
        state.leave_the_token_to_the_append();
        Ok(Self(state, session))
    }

    impl Params<T>: |request| {
        let has_value = |pair: &&str| pair.split_once('=').is_some_and(|(_, it)| !it.is_empty());
        let query = request.query_string().split('&').filter(has_value).collect::<Vec<_>>().join("&");
        let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        let params = serde_path_to_error::deserialize(pairs).map_err(|error| {
            let complaint = error.inner().to_string();
            let field = error.path().iter().next().map(ToString::to_string);
            // A parameter that is given twice has no path, and is named in backticks.
            let field = field.or_else(|| complaint.split('`').nth(1).map(str::to_owned));
            Invalid::new(field.unwrap_or_default(), plainly(complaint))
        })?;
        Ok(Self(validated(params)?))
    }

    impl MatchPath: |request| {
        // A malformed id becomes one that no match has, so that a 401 or 422 precedes its 404.
        Ok(Self { id: request.match_info().query("id").parse().unwrap_or([0; 16].into()) })
    }

    impl TournamentPath: |request| {
        Ok(Self { id: (*MatchPath::extract(request).into_inner()?.id.as_bytes()).into() })
    }

    impl PlayerPath: |request| {
        // As for a match; but all zeros is the server's own id.
        Ok(Self { id: request.match_info().query("id").parse().unwrap_or([0xff; 16].into()) })
    }

    impl GamePath: |request| {
        let game = request.match_info().query("game").parse();
        Ok(Self { game: game.map_err(|unknown| Problem::new(Code::NotFound, unknown))? })
    }
}

/// The standard library words its complaints about numbers for programmers of Rust.
fn plainly(complaint: String) -> String {
    let is_of_a_number =
        complaint.starts_with("invalid digit") || complaint.ends_with("target type");
    if is_of_a_number {
        "expected a whole number within the documented range".to_owned()
    } else {
        complaint
    }
}

fn session(request: &HttpRequest) -> Session {
    State::unconfirmed(request).map_or(Session::STRANGER, |state| state.session())
}

/// Applies a request type's declared limits.
pub(crate) fn validated<T: Validate>(value: T) -> Result<T, Invalid> {
    let Err(errors) = value.validate() else { return Ok(value) };
    let faults = errors.field_errors();
    let first =
        faults.iter().filter_map(|(field, it)| Some((field, it.first()?))).min_by_key(|it| it.0);
    Err(first.map_or_else(
        || Invalid::new("", errors.to_string()),
        |(field, fault)| Invalid::new(field.as_ref(), fault.to_string()),
    ))
}
