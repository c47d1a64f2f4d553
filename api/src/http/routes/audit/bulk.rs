//! The bulk export.

use std::num::NonZeroU16;

use actix_web::http::header;
use actix_web::middleware::Compress;
use actix_web::web::Bytes;
use actix_web::{HttpResponse, get};
use futures_util::{StreamExt, stream};
use kharman_domain::app::{BulkCursor, ExportFilter, Place};
use kharman_domain::json::Invalid;
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use crate::http::State;
use crate::http::admission::download::{Download, PAGE};
use crate::http::extract::Query;
use crate::http::problem::Problem;
use crate::http::reply::{Reply, write_json};

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct BulkParams {
    /// Only matches of this game.
    game: Option<GameId>,
    /// The `cursor` of the last line that you have; by default from the start.
    #[param(value_type = Option<String>, pattern = "^[0-9]+$")]
    cursor: Option<u64>,
    /// The most matches to send; by default all.
    #[validate(range(min = 1, max = 1_000_000, message = "a limit is from 1 to 1000000"))]
    #[param(minimum = 1, maximum = 1_000_000)]
    limit: Option<u32>,
    /// Only matches under this edition of the rules; `all` by default.
    #[param(pattern = "^(all|[1-9][0-9]{0,3})$")]
    rules_version: Option<String>,
    /// Only matches in which this player held a seat.
    player: Option<PlayerId>,
    /// Only matches that were created as rated, or only the others.
    rated: Option<bool>,
    /// Only matches that finished at this time or later.
    #[param(format = DateTime)]
    since: Option<String>,
    /// Only matches that finished at this time or earlier.
    #[param(format = DateTime)]
    until: Option<String>,
}

impl BulkParams {
    fn filter(&self) -> Result<ExportFilter, Invalid> {
        let no_version = |_| Invalid::new("rules_version", "expected `all`, or a number from 1");
        let rules_version = match self.rules_version.as_deref() {
            None | Some("all") => None,
            Some(number) => Some(number.parse::<NonZeroU16>().map_err(no_version)?.get()),
        };
        let since = self.since.as_deref().map(Timestamp::not_before).transpose();
        let since = since.map_err(|why| Invalid::new("since", why.to_string()))?;
        let until = self.until.as_deref().map(Timestamp::not_after).transpose();
        let until = until.map_err(|why| Invalid::new("until", why.to_string()))?;
        if since.zip(until).is_some_and(|(since, until)| until < since) {
            return Err(Invalid::new("until", "it is before `since`"));
        }
        Ok(ExportFilter {
            game: self.game,
            rules_version,
            player: self.player,
            rated: self.rated,
            since,
            until,
        })
    }
}

/// Export public finished matches
///
/// One `Export` a line, each with its `cursor`, in finishing order. Read on until an answer is
/// empty: you get each match exactly once, however many finish meanwhile. A cursor from before a
/// restore that lost its match is `invalid_request`.
#[utoipa::path(tag = "analytics", params(BulkParams), responses(
    (status = 200, description = "NDJSON.", body = String, content_type = "application/x-ndjson"),
    (status = 406, description = "`not_acceptable`: allow `gzip` or `identity`."),
))]
#[get("/v1/exports", wrap = "Compress::default()")]
pub(crate) async fn export_matches(state: State, Query(params): Query<BulkParams>) -> Reply {
    let (filter, cursor) = (params.filter()?, BulkCursor::from(params.cursor.unwrap_or_default()));
    let download = Download::begin(&state)?;
    let (after, left) = (state.app.exports.resume(cursor).await?, params.limit.unwrap_or(u32::MAX));
    let mut bulk = Bulk { download, filter, after, left };
    // A failure here can still be a problem; a later one can only break the connection.
    let first = bulk.next_lines().await?;
    let rest = stream::try_unfold(bulk, async |mut bulk| {
        Ok::<_, Problem>(bulk.next_lines().await?.map(|lines| (lines, bulk)))
    });
    Ok(HttpResponse::Ok()
        .content_type("application/x-ndjson")
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .streaming(stream::iter(first.map(Ok)).chain(rest)))
}

struct Bulk {
    download: Download,
    filter: ExportFilter,
    after: Place,
    left: u32,
}

impl Bulk {
    async fn next_lines(&mut self) -> Result<Option<Bytes>, Problem> {
        let (filter, after, limit) = (self.filter, self.after, self.left.min(PAGE));
        if limit == 0 {
            return Ok(None);
        }
        let page = self.download.page(async move |node| {
            let (mut lines, mut last, mut count) = (Vec::new(), after, 0);
            for (place, export) in node.app.exports.matching(&filter, after, limit).await? {
                write_json(&mut lines, &export);
                lines.push(b'\n');
                (last, count) = (place, count + 1);
            }
            Ok(((lines, last), count))
        });
        let ((lines, last), count) = page.await?;
        (self.after, self.left) = (last, self.left - count);
        Ok((count > 0).then(|| lines.into()))
    }
}
