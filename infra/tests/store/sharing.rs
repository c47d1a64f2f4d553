//! Heavy work in the SQL store holds up no other, and damage stays with its match.

use futures_util::StreamExt;
use futures_util::future::try_join_all;
use futures_util::stream::FuturesUnordered;
use kharman_domain::app::{
    Append, ExportStore, ListFilter, ListingStore, MatchStore, Occasion, Place, RepairStore,
};
use kharman_domain::player::{Caller, PlayerId};
use kharman_infra::Opening;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use crate::rig::{Rig, resignation, start};

/// The start of match `number` with so many events, which takes a place to show when it was stored.
fn append_of(events: usize, number: u8) -> Append {
    let (state, mut append) = start(number);
    while append.records.len() < events {
        let mut next = append.records.last().unwrap().clone();
        next.seq = next.seq.next();
        append.records.push(next);
    }
    append.publish = Some(state.creation().game);
    append
}

fn on(occasion: Occasion, mut append: Append) -> Append {
    append.occasion = occasion;
    append
}

/// The numbers of the matches, in the order in which their appends are stored.
async fn order_of_storing(appends: impl Iterator<Item = Append>) -> Vec<u8> {
    let rig = Rig::sqlite().await;
    // On a test's one thread, all are queued before the writer runs.
    try_join_all(appends.map(|append| rig.store.append(append))).await.unwrap();
    let stored = rig.store.published(None, Place(0), 100).await.unwrap();
    stored.iter().map(|(_, log)| log.id.as_bytes()[0]).collect()
}

#[tokio::test]
async fn a_command_a_move_or_a_long_turn_waits_for_only_one_of_many_long_forks() {
    for (occasion, events) in [(Occasion::Command, 2), (Occasion::Move, 2), (Occasion::Move, 32)] {
        let forks = (1..=5).map(|number| append_of(585, number));
        let appends = forks.chain([on(occasion, append_of(events, 6))]);
        assert_eq!(order_of_storing(appends).await, [1, 6, 2, 3, 4, 5]);
    }
}

#[tokio::test]
async fn neither_a_move_nor_a_command_waits_for_a_wave_of_forfeits() {
    let forfeits = (1..=28).map(|number| on(Occasion::Deadline, append_of(2, number)));
    let appends = forfeits.chain([append_of(2, 29), on(Occasion::Move, append_of(2, 30))]);
    let expected: Vec<_> = (1..=24).chain([29, 30]).chain(25..=28).collect();
    assert_eq!(order_of_storing(appends).await, expected);
}

#[tokio::test]
async fn a_match_without_its_secret_is_published_with_zeros_beside_the_others() {
    let rig = Rig::sqlite().await;
    for number in 1..=3 {
        let (state, first) = start(number);
        rig.store.append(first).await.unwrap();
        rig.store.append(resignation(&state, 0)).await.unwrap();
    }
    rig.execute("DELETE FROM secrets WHERE match_id LIKE '01%'").await;
    rig.execute("UPDATE secrets SET secret = x'02' WHERE match_id LIKE '02%'").await;
    let page = rig.store.published(None, Place(0), 3).await.unwrap();
    let secrets: Vec<_> = page.iter().map(|(_, log)| log.secret.as_bytes()[0]).collect();
    assert_eq!(secrets, [0, 0, 3]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn reads_for_play_find_a_connection_while_bulk_reads_hang() {
    let rig = Rig::postgres().await;
    let (state, first) = start(1);
    rig.store.append(first).await.unwrap();
    let mut holder = PgConnection::connect(&rig.url).await.unwrap();
    holder.execute("BEGIN; LOCK finishes").await.unwrap();
    let mut bulk: FuturesUnordered<_> = (0..20).map(|_| rig.store.stored_matches(None)).collect();
    let play = async {
        let waiting =
            "SELECT count(*) FROM pg_locks WHERE relation = 'finishes'::REGCLASS AND NOT granted";
        while integer(&rig, waiting).await < 2 {}
        rig.store.records_after(state.id(), state.seq()).await
    };
    tokio::select! {
        _ = bulk.next() => panic!("a bulk read ended before the read for play"),
        read = play => assert_eq!(read, Ok(Vec::new())),
    }
    holder.close().await.unwrap();
    assert!(bulk.all(async |page| page.unwrap().len() == 1).await);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn listing_someone_elses_matches_reads_none_of_their_private_ones() {
    let rig = Rig::postgres().await;
    let (busy, other) = (PlayerId::from([1; 16]), PlayerId::from([2; 16]));
    rig.execute(&format!(
        "INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays)
        SELECT lpad(n::TEXT, 32, '0'), '{busy}', 'orchard', 'playing', 0, 1, 1
        FROM generate_series(1, 20000) AS n;
        ANALYZE members"
    ))
    .await;
    let store = rig.open(Opening::Read).await;
    let filter = ListFilter { player: Some(busy), limit: 50, ..ListFilter::default() };
    // PostgreSQL settles on a plan after five runs.
    for caller in [Caller::Stranger, Caller::Player(other)].repeat(4) {
        assert_eq!(store.list(caller, &filter).await, Ok(Vec::new()));
    }
    // Sessions hand in their counts as they end.
    store.close().await;
    let counts = |sum| {
        format!(
            "SELECT ({sum})::BIGINT FROM pg_stat_user_tables AS of_table WHERE relname = 'members'"
        )
    };
    while integer(&rig, &counts("idx_scan + seq_scan")).await < 8 {}
    let read = "seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relid = of_table.relid)";
    assert!(integer(&rig, &counts(read)).await < 100);
}

async fn integer(rig: &Rig, query: &str) -> i64 {
    let mut connection = PgConnection::connect(&rig.url).await.unwrap();
    sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut connection).await.unwrap()
}
