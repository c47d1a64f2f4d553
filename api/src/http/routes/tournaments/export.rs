//! A tournament's export, which is sent a few matches at a time.

use actix_web::get;
use actix_web::http::header;
use actix_web::web::Bytes;
use futures_util::{StreamExt, stream};
use kharman_domain::app::{ErrorKind, Session};
use kharman_domain::matches::MatchId;
use kharman_domain::proof::TournamentExport;

use crate::http::State;
use crate::http::admission::download::{Download, PAGE};
use crate::http::extract::TournamentPath;
use crate::http::problem::Problem;
use crate::http::reply::{JSON, Reply, to_json, write_json};

/// What closes the list of matches, and then the export.
const END: &[u8] = b"]}";

/// Export a tournament that is over
///
/// One signed file with its log and its matches, which `kharman verify` checks offline.
#[utoipa::path(tag = "tournaments", params(TournamentPath), responses(
    (status = 200, description = "The signed export.", body = TournamentExport),
    (status = 409, description = "`match_not_over`: the tournament is not."),
))]
#[get("/v1/tournaments/{id}/export")]
pub(crate) async fn export_tournament(
    state: State,
    TournamentPath { id }: TournamentPath,
) -> Reply {
    let download = Download::begin(&state)?;
    let opening = state.bulk(async move |node| {
        let (export, tables) = node.app.tournaments.export(id).await?;
        let mut opening = to_json(&export);
        opening.truncate(opening.len() - END.len());
        Ok((opening, tables))
    });
    let (opening, tables) = opening.await?;
    // The signature covers the log, and a match is final, but one may yet end and join the others.
    let signature = &opening[opening.len().saturating_sub(1024)..];
    let (mut response, is_held) = state.revalidated(&[signature, &tables.len().to_be_bytes()]);
    if is_held {
        return Ok(response.finish());
    }
    let rest = Matches { download, tables: tables.into_iter(), sent: 0 };
    let rest = stream::try_unfold(rest, async |mut rest| {
        Ok::<_, Problem>(rest.next_page().await?.map(|page| (page, rest)))
    });
    let once = |bytes| stream::iter([Ok(bytes)]);
    let name = format!("inline; filename=\"kharman-tournament-{id}.json\"");
    Ok(response
        .content_type(JSON)
        .insert_header((header::CONTENT_DISPOSITION, name))
        .streaming(once(opening.into()).chain(rest).chain(once(END.into()))))
}

struct Matches {
    download: Download,
    tables: std::vec::IntoIter<MatchId>,
    sent: u32,
}

impl Matches {
    /// A damaged match is left out, so that the rest can be had. `kharman verify` names it.
    async fn next_page(&mut self) -> Result<Option<Bytes>, Problem> {
        let (tables, sent): (Vec<_>, _) =
            (self.tables.by_ref().take(PAGE as usize).collect(), self.sent);
        if tables.is_empty() {
            return Ok(None);
        }
        let page = self.download.page(async move |node| {
            let (mut bytes, mut count) = (b"\n".to_vec(), 0);
            for table in tables {
                match node.app.exports.of(Session::STRANGER, table).await {
                    Err(error) if error.kind() == ErrorKind::DamagedMatch => {}
                    export => {
                        bytes.extend((sent + count > 0).then_some(b','));
                        write_json(&mut bytes, &export?);
                        count += 1;
                    }
                }
            }
            Ok((bytes, count))
        });
        let (bytes, count) = page.await?;
        self.sent += count;
        Ok(Some(bytes.into()))
    }
}
