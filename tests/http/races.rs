//! Requests that arrive together, on one node or spread over several.

use crate::support::*;

fn statuses(answers: &[Answer]) -> Vec<u16> {
    let mut statuses: Vec<_> = answers.iter().map(|answer| answer.status).collect();
    statuses.sort_unstable();
    statuses
}

/// Sends one caller's request `count` times at once, spread over the nodes.
fn repeat(
    count: usize,
    nodes: &[Server],
    client: &Client,
    path: &str,
    body: &Value,
) -> Vec<Answer> {
    at_once(count, |index| client.at(&nodes[index % nodes.len()]).post(path, body))
}

fn of_20_clients_racing_for_2_seats_exactly_2_win(nodes: &[Server]) {
    let players: Vec<_> = nodes.iter().cycle().take(20).map(|node| node.player("Racer")).collect();
    for _ in 0..5 {
        let game = players[0].create(&seats("orchard", &["open", "open"]));
        let answers = at_once(20, |index| players[index].ask("join", &game));
        assert_eq!(statuses(&answers), [&[200; 2][..], &[409; 18]].concat());
        let seated = each(list(&players[0].look(&game)["seats"]), "/player");
        for (player, answer) in players.iter().zip(answers) {
            assert_eq!(answer.status == 200, list(&seated).contains(&json!(player.id)));
        }
    }
}

fn a_move_sent_12_times_without_a_key_succeeds_once(nodes: &[Server]) {
    let ada = nodes[0].player("Ada");
    let mut game = ada.create(&hot_seat("orchard"));
    for _ in 0..10 {
        let answers = repeat(12, nodes, &ada, &game.path("/moves"), &game.some_move().unwrap());
        assert_eq!(statuses(&answers), [&[200][..], &[409; 11]].concat());
        let before = game.seq();
        game = ada.look(&game);
        assert_eq!(game.seq(), before + 1);
    }
}

fn a_request_sent_12_times_with_one_key_is_done_once_and_answered_alike(nodes: &[Server]) {
    let ada = nodes[0].player("Ada");
    let alike = |key: &str, path: &str, body: &Value, status| {
        let answers = repeat(12, nodes, &ada.with("idempotency-key", key), path, body);
        assert!(answers.iter().all(|answer| answer.is(status) == answers[0].json()));
        Match(answers[0].json())
    };
    let mut game = alike("create", "/v1/matches", &hot_seat("orchard"), 201);
    assert_eq!(ada.items("/v1/matches").len(), 1);
    for seq in 3..13 {
        alike(&seq.to_string(), &game.path("/moves"), &game.some_move().unwrap(), 200);
        game = ada.look(&game);
        assert_eq!(game.seq(), seq);
    }
}

fn five_plans_from_one_seq_all_succeed_and_one_from_the_round_before_is_stale(nodes: &[Server]) {
    let players: Vec<_> = nodes.iter().cycle().take(5).map(|node| node.player("Planner")).collect();
    let game = players[0].create_with(seats("villagers", &["open"; 5]), &json!({"seed": SEED}));
    for player in &players {
        player.ask("join", &game).is(200);
    }
    let moves = &game.path("/moves");
    let mut last_round: Option<Vec<Value>> = None;
    for _ in 0..4 {
        let plans: Vec<_> = players.iter().map(|it| it.look(&game).some_move().unwrap()).collect();
        assert!(plans.iter().all(|it| it["move"]["type"] == "villagers.plan"));
        for (player, old) in players.iter().zip(last_round.iter().flatten()) {
            player.post(moves, old).refused(409, "stale_seq");
        }
        assert_eq!(statuses(&at_once(5, |seat| players[seat].post(moves, &plans[seat]))), [200; 5]);
        last_round = Some(plans);
        while let [seat] = list(&players[0].look(&game)["to_move"]) {
            players[usize::try_from(seat.as_u64().unwrap()).unwrap()].step(&game);
        }
    }
}

macro_rules! on_one_node_and_on_two {
    ($($race:ident,)+) => {$(
        mod $race {
            use crate::support::{Database, Server};

            #[test]
            fn on_one_node() {
                super::$race(&[Server::start()]);
            }

            #[test]
            #[ignore = "needs PostgreSQL"]
            fn on_two_nodes() {
                let database = Database::postgres();
                super::$race(&[Server::on(&database), Server::on(&database)]);
            }
        }
    )+};
}

on_one_node_and_on_two! {
    of_20_clients_racing_for_2_seats_exactly_2_win,
    a_move_sent_12_times_without_a_key_succeeds_once,
    a_request_sent_12_times_with_one_key_is_done_once_and_answered_alike,
    five_plans_from_one_seq_all_succeed_and_one_from_the_round_before_is_stale,
}
