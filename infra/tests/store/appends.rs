//! Writing events.

use futures_util::FutureExt;
use futures_util::future::{join_all, try_join_all};
use kharman_domain::app::Appended::{Conflict, Stored};
use kharman_domain::app::{
    Answer, Base, Error, KeyStore, KeyUse, MatchStore, RepairStore, RetryKey,
};
use kharman_domain::matches::Seq;

use crate::node::retry;
use crate::rig::{Rig, resignation, start};

pub(crate) async fn a_log_reads_back_as_it_was_written(rig: Rig) {
    let (state, first) = start(1);
    let second = resignation(&state, 0);
    assert!(rig.store.log(state.id()).await.unwrap().is_none());
    for append in [&first, &second] {
        assert_eq!(rig.store.append(append.clone()).await, Ok(Stored));
    }
    let log = rig.store.log(state.id()).await.unwrap().unwrap();
    assert_eq!(log.secret, [1; 32].into());
    assert_eq!(log.records, [first.records, second.records.clone()].concat());
    assert_eq!(rig.store.records_after(state.id(), state.seq()).await, Ok(second.records));
    assert_eq!(rig.store.count().await, Ok(1));
}

pub(crate) async fn of_rival_appends_one_wins_and_the_others_in_its_batch_are_unharmed(rig: Rig) {
    let (state, first) = start(2);
    rig.store.append(first).await.unwrap();
    let rivals = [0, 1].map(|seat| resignation(&state, seat));
    let batch = [start(1).1, rivals[0].clone(), rivals[1].clone(), start(3).1];
    let outcomes = try_join_all(batch.map(|append| rig.store.append(append))).await.unwrap();
    assert_eq!(outcomes, [Stored, Stored, Conflict, Stored]);
    let stored = rig.store.records_after(state.id(), state.seq()).await.unwrap();
    assert_eq!(stored, rivals[0].records);
    assert_eq!(rig.store.append(rivals[1].clone()).await, Ok(Conflict));
}

pub(crate) async fn a_retry_key_is_claimed_once_and_only_by_a_success(rig: Rig) {
    let key = RetryKey { owner: Some([7; 16].into()), retry: retry(1) };
    let answer = |number| Answer { subject: [number; 16], seq: Seq::FIRST, seat: None };
    let keyed = |number| {
        let (_, mut append) = start(number);
        append.claim = Some((key.clone(), answer(number)));
        rig.store.append(append)
    };
    rig.store.append(start(1).1).await.unwrap();
    assert_eq!(keyed(1).await, Ok(Conflict));
    assert_eq!(rig.store.key_use(&key, None).await, Ok(KeyUse::Unused));

    assert_eq!(join_all([2, 3].map(keyed)).await, [Ok(Stored), Err(Error::KeyReused)]);
    assert_eq!(rig.store.key_use(&key, None).await, Ok(KeyUse::SameRequest(answer(2))));
    let other_request = RetryKey { retry: retry(2), ..key.clone() };
    assert_eq!(rig.store.key_use(&other_request, None).await, Ok(KeyUse::OtherRequest));
    assert_eq!(rig.store.key_use(&RetryKey { owner: None, ..key }, None).await, Ok(KeyUse::Unused));
    assert_eq!(rig.store.count().await, Ok(2));
}

pub(crate) async fn an_append_goes_on_when_its_caller_stops_waiting(rig: Rig) {
    assert_eq!(rig.store.append(start(1).1).now_or_never(), None);
    assert_eq!(rig.store.append(start(1).1).await, Ok(Conflict));
}

pub(crate) async fn an_append_on_events_that_the_store_does_not_hold_is_a_conflict(rig: Rig) {
    let (state, first) = start(1);
    let later = resignation(&state, 0);
    assert_eq!(rig.store.append(later.clone()).await, Ok(Conflict));
    rig.store.append(first).await.unwrap();
    let mut on_another_history = later.clone();
    on_another_history.base = Base::After([9; 32].into());
    assert_eq!(rig.store.append(on_another_history).await, Ok(Conflict));
    assert_eq!(rig.store.append(later).await, Ok(Stored));
}

pub(crate) async fn more_appends_than_can_wait_are_refused_at_once(rig: Rig) {
    // On this test's one thread the writer cannot run until the test waits.
    let (_, append) = start(1);
    let mut outcomes = (0..5000).map(|_| rig.store.append(append.clone()).now_or_never());
    assert_eq!(outcomes.position(|outcome| outcome == Some(Err(Error::QueueFull))), Some(4096));
}

/// The HTTP server has a runtime for each worker, and they stop one by one.
pub(crate) async fn the_store_outlives_a_runtime_that_used_it(rig: Rig) {
    let store = rig.store.clone();
    let worker = tokio::task::spawn_blocking(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            for _ in 0..2 {
                try_join_all((0..8).map(|_| store.count())).await.unwrap();
            }
            // Connections go back to their pool in tasks of their own.
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        });
    });
    worker.await.unwrap();
    assert_eq!(try_join_all((0..8).map(|_| rig.store.count())).await, Ok(vec![0; 8]));
}
