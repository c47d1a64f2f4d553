//! The contract of the storage port, run against both databases and the store in memory.
//!
//! The PostgreSQL half is ignored unless asked for; `tests/postgres run` provides a cluster.
#![cfg(test)]

mod accounts;
mod appends;
mod due;
#[path = "../../../tests/app/memory.rs"]
mod memory;
mod projections;
mod rig;
mod search;
mod sharing;

/// Runs each test on every kind of store, or on the databases alone where it is marked `sql`.
macro_rules! contract {
    ($($module:ident::$test:ident $(: $only:ident)?,)+) => {
        mod in_memory {$(
            contract!(@memory $module::$test $($only)?);
        )+}

        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                crate::$module::$test(crate::rig::Rig::sqlite().await).await;
            }
        )+}

        mod postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                crate::$module::$test(crate::rig::Rig::postgres().await).await;
            }
        )+}
    };
    (@memory $module:ident::$test:ident) => {
        #[tokio::test]
        async fn $test() {
            crate::$module::$test(crate::rig::Rig::memory()).await;
        }
    };
    (@memory $module:ident::$test:ident sql) => {};
}

contract! {
    accounts::an_edit_of_an_account_that_has_changed_is_a_conflict: sql,
    accounts::a_read_token_or_a_suspended_players_writes_nothing: sql,
    accounts::a_change_by_any_node_makes_this_one_forget_that_player_alone: sql,
    accounts::a_withdrawal_is_due_until_that_very_one_is_closed: sql,
    accounts::a_seat_that_shows_only_after_a_withdrawal_is_given_up_by_the_second: sql,
    appends::a_log_reads_back_as_it_was_written,
    appends::of_rival_appends_one_wins_and_the_others_in_its_batch_are_unharmed,
    appends::a_retry_key_is_claimed_once_and_only_by_a_success,
    appends::an_append_with_a_revoked_token_writes_nothing,
    appends::an_append_goes_on_when_its_caller_stops_waiting: sql,
    appends::an_append_on_events_that_the_store_does_not_hold_is_a_conflict,
    appends::more_appends_than_can_wait_are_refused_at_once: sql,
    appends::the_store_outlives_a_runtime_that_used_it,
    projections::finished_matches_take_places_without_gaps,
    projections::a_count_from_an_old_bookmark_is_not_saved,
    projections::relisting_never_sets_a_match_back,
    search::every_filter_lists_what_it_says_for_every_caller,
    due::an_open_match_expires_after_seven_days,
    due::a_seat_forfeits_at_its_deadline_but_a_move_counts_until_then,
    due::a_node_that_has_just_started_forfeits_nobody_for_a_minute,
    due::a_failed_write_spares_players_as_a_restart_does: sql,
    due::a_bots_turn_is_due_for_any_node,
}
