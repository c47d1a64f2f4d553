//! Where a match was won and lost.

use actix_web::http::header;
use actix_web::{HttpResponse, get};
use kharman_domain::app::Asker;
use kharman_domain::review::Review;

use crate::http::State;
use crate::http::extract::MatchPath;
use crate::http::reply::{JSON, Reply, to_json};

/// Review a finished match
///
/// Each seat's chance of winning after every move, and what each move gave away. A review is made
/// when it is first asked for, so ask again until the answer is 200. Only an upgrade changes it.
#[utoipa::path(tag = "analytics", params(MatchPath), responses(
    (status = 200, description = "The review.", body = Review),
    (status = 202, description = "It is not ready; ask again after `Retry-After`."),
    (status = 409, description = "`match_not_finished`."),
))]
#[get("/v1/matches/{id}/review")]
pub(crate) async fn get_review(state: State, MatchPath { id }: MatchPath) -> Reply {
    let (session, client) = (state.session, state.client);
    let asker = Asker { group: client.origin.to_string(), member: client.payer().to_string() };
    let review = state.bulk(async move |node| {
        Ok(node.app.reviews.ask(session, id, &asker).await?.as_ref().map(to_json))
    });
    Ok(match review.await? {
        Some(body) => state.tagged(JSON, body),
        None => HttpResponse::Accepted()
            .insert_header((header::RETRY_AFTER, 1))
            .insert_header((header::CACHE_CONTROL, "no-store"))
            .finish(),
    })
}
