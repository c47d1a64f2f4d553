//! The store, and the use cases on it with a clock that moves only when told to.
//!
//! The PostgreSQL half is ignored unless asked for; `tests/postgres run` provides a cluster.

#![cfg(test)]

mod accounts;
mod appends;
mod clocks;
mod commands;
mod live;
mod matchmaking;
mod node;
mod projections;
mod rig;
mod search;
mod sharing;
mod supervision;

/// Runs each test on both databases.
macro_rules! on_both {
    ($($module:ident::$test:ident,)+) => {
        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                Box::pin(crate::$module::$test(crate::rig::Rig::sqlite().await)).await;
            }
        )+}

        mod postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                Box::pin(crate::$module::$test(crate::rig::Rig::postgres().await)).await;
            }
        )+}
    };
}

on_both! {
    accounts::a_token_that_another_node_has_revoked_or_suspended_writes_nothing,
    accounts::a_change_by_any_node_makes_this_one_forget_that_player_alone,
    accounts::one_key_on_a_seek_and_on_a_token_at_once_is_refused_for_one,
    accounts::a_withdrawal_is_due_at_the_nodes_time_until_that_very_one_is_closed,
    accounts::a_seat_that_shows_only_after_a_withdrawal_is_given_up_by_the_second,
    accounts::erasure_forfeits_every_seat_whose_log_can_be_read_whatever_its_listing,
    appends::a_log_reads_back_as_it_was_written,
    appends::of_rival_appends_one_wins_and_the_others_in_its_batch_are_unharmed,
    appends::a_retry_key_is_claimed_once_and_only_by_a_success,
    appends::an_append_goes_on_when_its_caller_stops_waiting,
    appends::an_append_on_events_that_the_store_does_not_hold_is_a_conflict,
    appends::more_appends_than_can_wait_are_refused_at_once,
    appends::the_store_outlives_a_runtime_that_used_it,
    clocks::a_node_that_has_been_well_all_along_forfeits_at_the_deadline,
    clocks::a_late_move_counts_until_the_seat_has_forfeited,
    clocks::an_open_match_expires_after_seven_days,
    clocks::a_node_that_has_just_started_forfeits_nobody_for_a_minute,
    clocks::a_wave_of_deadlines_shares_its_trials_of_the_store,
    clocks::a_pause_is_an_outage_also_before_the_node_has_noticed_it,
    clocks::a_move_that_hangs_is_an_outage,
    clocks::a_move_that_fails_is_an_outage,
    clocks::a_small_write_that_fails_is_no_outage,
    clocks::every_node_grants_the_grace_of_one_that_turned_a_player_away,
    clocks::an_outage_from_a_clock_that_was_a_day_fast_spares_nobody_afterwards,
    clocks::a_costly_turn_is_left_to_a_node_that_holds_its_lease_and_a_cheap_one_is_not,
    clocks::an_outage_that_goes_on_is_committed_twice_a_second_and_when_it_ends,
    clocks::a_seat_that_fell_due_while_its_match_was_damaged_gets_a_grace,
    clocks::a_due_row_without_a_readable_id_holds_up_no_other,
    commands::a_command_that_meets_a_stale_copy_is_decided_again,
    commands::a_moves_key_gets_the_first_answer_on_any_node_and_holds_only_in_its_match,
    commands::a_repeated_creation_with_a_deadline_to_join_leaves_nothing_behind,
    commands::a_damaged_log_is_told_apart_from_a_database_that_fails,
    commands::a_log_that_has_gone_back_in_time_is_the_truth,
    live::a_position_from_another_history_is_not_read_on_from,
    live::a_reader_who_stops_after_any_item_misses_none_of_the_rest,
    live::a_recent_cursor_needs_no_query_and_any_other_is_left_to_the_store,
    live::a_later_deadline_is_among_the_changes_and_in_streams_and_answers,
    live::a_rematch_is_a_change_to_the_match_before_it,
    live::a_match_that_is_mended_and_listed_again_comes_with_time_to_move,
    matchmaking::those_who_came_get_their_time_back_and_meet_each_other_next,
    matchmaking::a_rematch_that_has_lapsed_can_be_offered_again,
    matchmaking::no_first_clock_of_an_arranged_match_ends_before_the_time_to_join,
    projections::finished_matches_take_places_without_gaps,
    projections::a_period_counts_the_matches_of_its_days_also_after_a_rebuild,
    projections::the_index_finds_a_match_that_ended_before_those_ahead_of_it,
    projections::a_page_from_an_old_checkpoint_is_not_saved,
    projections::replacing_listings_mends_them_and_never_sets_a_match_back,
    projections::each_match_is_counted_once_by_whichever_node_comes_first_and_by_a_rebuild,
    projections::a_damaged_match_is_named_once_and_the_others_are_counted,
    search::every_filter_lists_what_it_says_for_every_caller,
}
