//! The ledger of all public finished matches.

use actix_web::get;
use kharman_domain::app::InclusionProof;
use kharman_domain::matches::MatchId;
use kharman_domain::proof::{Leaf, TreeHash};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::extract::Query;
use crate::http::paging::{cut, listing};
use crate::http::reply::Reply;

/// Read the ledger's checkpoint
///
/// A C2SP `tlog-checkpoint` in a `signed-note`, by the key that signs exports. The ledger is an
/// RFC 9162 Merkle tree of the public finished matches, in finishing order.
#[utoipa::path(tag = "audit", responses(
    (status = 200, description = "The signed note.", body = String, content_type = "text/plain"),
))]
#[get("/v1/ledger/checkpoint")]
pub(crate) async fn get_checkpoint(state: State) -> Reply {
    let checkpoint = state.app.ledger.checkpoint().await?;
    Ok(state.tagged("text/plain; charset=utf-8", checkpoint.to_string()))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct LeafRange {
    /// The index of the first leaf.
    #[param(default = 0)]
    from: Option<u64>,
    /// The most leaves to send.
    #[validate(range(min = 1, max = 1000, message = "a limit is from 1 to 1000"))]
    #[param(minimum = 1, maximum = 1000, default = 1000)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before. It overrides `from`.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,9}$")]
    cursor: Option<u64>,
}

listing!(LeafList: a page of Leaf, "Leaves of the ledger, in order.");

/// List the ledger's leaves
///
/// What is hashed of each is its `id`, a line feed and its `head`, the hash of its last event.
#[utoipa::path(tag = "audit", params(LeafRange), responses(
    (status = 200, description = "Fewer than `limit` at the end of the ledger.", body = LeafList),
))]
#[get("/v1/ledger/leaves")]
pub(crate) async fn list_leaves(state: State, Query(range): Query<LeafRange>) -> Reply {
    let from = range.cursor.or(range.from).unwrap_or_default();
    let limit = range.limit.unwrap_or(1000);

    let page = state.cacheable_in_bulk(async move |node| {
        let mut items = node.app.ledger.leaves(from, limit + 1).await?;
        Ok(LeafList {
            next_cursor: cut(&mut items, limit, |_| from.saturating_add(limit.into())),
            items,
        })
    });
    page.await
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct InclusionParams {
    /// The match's id.
    #[serde(rename = "match")]
    id: MatchId,
    /// The size of a checkpoint that you hold; by default the ledger's present size.
    size: Option<u64>,
}

/// Prove that a match is in the ledger
#[utoipa::path(tag = "audit", params(InclusionParams), responses(
    (status = 200, description = "The proof.", body = InclusionProof),
    (status = 404, description = "`not_found`: no public finished match has this id."),
))]
#[get("/v1/ledger/inclusion")]
pub(crate) async fn prove_inclusion(
    state: State,
    Query(InclusionParams { id, size }): Query<InclusionParams>,
) -> Reply {
    Ok(state.cacheable(&state.app.ledger.inclusion(id, size).await?))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct ConsistencyParams {
    /// The size of the earlier checkpoint.
    from: u64,
    /// The size of the later one; by default the ledger's present size.
    to: Option<u64>,
}

/// The proof that one tree begins with another, as RFC 9162 defines it.
#[derive(Serialize, ToSchema)]
struct ConsistencyProof {
    /// None if the earlier tree is empty, or is the later one.
    hashes: Vec<TreeHash>,
}

/// Prove that the ledger has only grown
#[utoipa::path(tag = "audit", params(ConsistencyParams), responses(
    (status = 200, description = "The proof.", body = ConsistencyProof),
))]
#[get("/v1/ledger/consistency")]
pub(crate) async fn prove_consistency(
    state: State,
    Query(ConsistencyParams { from, to }): Query<ConsistencyParams>,
) -> Reply {
    Ok(state.cacheable(&ConsistencyProof { hashes: state.app.ledger.consistency(from, to).await? }))
}
