//! The parts of a request other than its body.

use std::future::{Ready, ready};
use std::ops::Deref;
use std::rc::Rc;

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest, web};
use futures_util::future::LocalBoxFuture;
use kharman_domain::app::{App, Author, Error, Retry, SeekId, WebhookId};
use kharman_domain::json::Invalid;
use kharman_domain::matches::MatchId;
use kharman_domain::player::{AppId, PlayerId, Scope, TokenId, UserId};
use kharman_domain::registry::GameId;
use kharman_domain::tournament::TournamentId;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use validator::Validate;

use super::admission::gate;
use super::admission::visit::{TokenCheck, Visit};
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

/// A request, and the node as it may use it.
///
/// A route is given this only once the caller's token is confirmed, so no route can act on a
/// revoked one by mistake. [`Appender`] is the one way around that.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) request: HttpRequest,
    visit: Rc<Visit>,
}

impl State {
    /// What the gate left with `request`, with the token unconfirmed.
    pub(crate) fn unconfirmed(request: &HttpRequest) -> Result<Self, Problem> {
        let no_gate = || Problem::new(Code::Unavailable, "the request did not pass the gate");
        let visit = request.extensions().get().cloned().ok_or_else(no_gate)?;
        Ok(Self { request: request.clone(), visit })
    }

    /// The token as it was sent, from which others are derived.
    pub(crate) fn bearer(&self) -> Result<String, Error> {
        Ok(gate::bearer(&self.request)?.ok_or(Error::Unauthorized)?.to_owned())
    }

    /// Runs a use case in a task of its own, so that a client who hangs up cannot stop it between
    /// two of its steps.
    pub(crate) async fn uninterrupted<T: 'static>(
        &self,
        retry: Option<Retry>,
        use_case: impl AsyncFnOnce(&App, Author<'_>) -> Result<T, Error> + 'static,
    ) -> Result<T, Problem> {
        let visit = Rc::clone(&self.visit);
        let task =
            async move { use_case(&visit.app, Author::new(visit.session, retry.as_ref())).await };
        Ok(actix_web::rt::spawn(task).await.map_err(|it| Error::Internal(it.to_string()))??)
    }
}

impl Deref for State {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

/// Implements `FromRequest` for something that is given only once the token is confirmed.
macro_rules! confirmed {
    ($name:ident: $unconfirmed:expr, $finish:expr) => {
        impl FromRequest for $name {
            type Error = Problem;
            type Future = LocalBoxFuture<'static, Result<Self, Problem>>;

            fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
                let state = $unconfirmed(request);
                Box::pin(async {
                    let state = state?;
                    state.confirm().await.map(|()| $finish(state))
                })
            }
        }
    };
}

confirmed!(State: State::unconfirmed, std::convert::identity);
confirmed!(Bearer: with_token, Bearer);

/// A caller with a token. For any method but a read, it must allow play and not be suspended.
pub(crate) struct Bearer(pub(super) State);

/// Like [`Bearer`], for a route that succeeds only through an append. The append checks the token,
/// which spares the query that [`State`] makes.
pub(crate) struct Appender(pub(super) State);

/// Valid query parameters, which utoipa knows by this name. An empty `cursor` is an absent one.
pub(crate) struct Query<T>(pub(super) T);

/// Declares the id in a path. A malformed one becomes `$nobody`, so that a 401, 403 or 422 still
/// comes before its 404.
macro_rules! id_in_path {
    ($name:ident: $id:ident or $nobody:literal, $doc:tt) => {
        #[derive(IntoParams)]
        #[into_params(parameter_in = Path)]
        pub(crate) struct $name {
            #[doc = $doc]
            pub(crate) id: $id,
        }

        extractor!(impl $name: |it| {
            Ok(Self { id: it.match_info().query("id").parse().unwrap_or([$nobody; 16].into()) })
        });
    };
}

id_in_path!(MatchPath: MatchId or 0, "The match's id.");
id_in_path!(TournamentPath: TournamentId or 0, "The tournament's id.");
id_in_path!(SeekPath: SeekId or 0, "The seek's id.");
id_in_path!(TokenPath: TokenId or 0, "The token's id.");
id_in_path!(AppPath: AppId or 0, "The app's id.");
id_in_path!(WebhookPath: WebhookId or 0, "The webhook's id.");
// All zeros is the server's own id.
id_in_path!(PlayerPath: PlayerId or 0xff, "The player's id.");

/// The entrant in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct EntrantPath {
    /// The entrant's player id.
    pub(crate) player: PlayerId,
}

/// The game in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct GamePath {
    /// The game's id.
    pub(crate) game: GameId,
}

/// An app's user in the path.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct UserPath {
    /// The app's own id for the user.
    pub(crate) user: UserId,
}

extractor! {
    impl EntrantPath: |request| {
        Ok(Self { player: request.match_info().query("player").parse().unwrap_or([0xff; 16].into()) })
    }

    impl UserPath: |request| {
        // Unlike the router's own copy of the path, this has every escape decoded.
        let text = web::Path::<String>::extract(request).into_inner();
        let user = UserId::new(text.as_deref().map_or("", String::as_str));
        Ok(Self { user: user.map_err(|invalid| invalid.under("user"))? })
    }

    impl Appender: |request| {
        let state = with_token(request)?;
        if state.session.app().is_some() {
            state.session.player()?;
        }
        state.token.set(TokenCheck::LeftToTheAppend);
        Ok(Self(state))
    }

    impl Query<T>: |request| {
        let has_value = |pair: &&str| pair.split_once('=').is_some_and(|(_, it)| !it.is_empty());
        let pairs: Vec<_> = request.query_string().split('&').filter(has_value).collect();
        let query = pairs.join("&");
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

fn with_token(request: &HttpRequest) -> Result<State, Problem> {
    let state = State::unconfirmed(request)?;
    if state.session.is_anonymous() {
        return Err(Error::Unauthorized.into());
    }
    if !request.method().is_safe() {
        state.demand(Scope::Play)?;
    }
    Ok(state)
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
