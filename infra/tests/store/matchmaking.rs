//! Arranged matches with players who come late, or never.

use std::time::Duration;

use kharman_domain::app::{Author, Seek, SeekStatus, SeekTerms, Session};
use kharman_domain::matches::{Clock, Command, Joining, SeatRequest, Status};
use kharman_domain::tournament::{self, Format, Terms};

use crate::rig::{ME, Rig, terms};

pub(crate) async fn those_who_came_get_their_time_back_and_meet_each_other_next(rig: Rig) {
    let (node, mut absentees) = (rig.node().await, Vec::<Session>::new());
    let as_player = |session| Author::new(session, None);
    let seek = async |player, seconds| {
        let mut terms = SeekTerms::new("orchard".parse().unwrap());
        terms.join_within = 6.try_into().unwrap();
        node.app.seeks.open(as_player(player), terms, Duration::from_secs(seconds)).await.unwrap()
    };
    let now = async |player, seek: Seek| node.app.seeks.get(player, seek.id).await.unwrap();
    let come = async |player, seconds| {
        let (seek, join) = (seek(player, seconds).await, Command::JOIN);
        node.app.commands.command(as_player(player), seek.match_id.unwrap(), join).await.unwrap();
        seek
    };
    for _ in 0..8 {
        let absentee = node.player().await;
        for other in &absentees {
            let other = other.caller().player().unwrap();
            node.app.accounts.block(as_player(absentee), other, true).await.unwrap();
        }
        seek(absentee, 86_400).await;
        absentees.push(absentee);
    }

    // Each is away in a match with an absentee whenever the other comes back from one.
    let (ada, bijan) = (node.player().await, node.player().await);
    let first = come(ada, 10).await;
    assert_eq!(rig.run(3, &[&node]).await, []);
    let second = come(bijan, 10).await;
    assert_eq!(rig.run(5, &[&node]).await, []);
    let back = now(ada, first).await;
    let gained = (back.expires_at.millis() - first.expires_at.millis()) / 1000;
    assert_eq!((back.status, gained), (SeekStatus::Waiting, 6));

    assert_eq!(rig.run(3, &[&node]).await, []);
    let (first, second) = (now(ada, first).await, now(bijan, second).await);
    assert_eq!((first.status, first.match_id), (SeekStatus::Matched, second.match_id));
}

pub(crate) async fn a_rematch_that_has_lapsed_can_be_offered_again(rig: Rig) {
    let node = rig.node().await;
    let (ada, bijan) = (node.player().await, node.player().await);
    let guest = SeatRequest::Invited { player: bijan.caller().player().unwrap() };
    let mut terms = terms([ME, guest]);
    terms.clock.seconds_per_move = 1;
    let old = node.create(ada, terms).await;
    node.send(ada, &old, Command::Abort).await.unwrap();
    let ask = async |player| {
        node.app
            .rematches
            .join(Author::new(player, None), old.id, Joining::default())
            .await
            .unwrap()
    };
    let lapsed = ask(ada).await;
    assert_eq!(rig.run(31, &[&node]).await, []);
    assert_eq!(node.look(&lapsed).await.status, Status::Aborted);

    let again = ask(ada).await;
    assert_eq!((again.status, node.look(&old).await.rematch), (Status::Open, Some(again.id)));
    let accepted = ask(bijan).await;
    assert_eq!((accepted.id, accepted.status), (again.id, Status::Playing));
}

pub(crate) async fn no_first_clock_of_an_arranged_match_ends_before_the_time_to_join(rig: Rig) {
    let node = rig.node().await;
    let players = [node.player().await, node.player().await].map(|it| Author::new(it, None));
    let wish = SeekTerms {
        clock: Clock { seconds_per_move: 2 },
        rated: true,
        join_within: 10.try_into().unwrap(),
        ..SeekTerms::new("orchard".parse().unwrap())
    };
    let SeekTerms { game, rules_version, options, clock, rated, join_within, .. } = wish.clone();
    let terms = Terms {
        name: "Cup".to_owned(),
        format: Format::RoundRobin,
        round_count: None,
        legs: 1,
        bots: Vec::new(),
        appeal_within: None,
        game,
        rules_version,
        options,
        clock,
        rated,
        join_within,
    };
    let (tournaments, mut sought) = (&node.app.tournaments, None);
    let cup = tournaments.create(players[0], terms).await.unwrap().summary.id;
    for player in players {
        tournaments.command(player, cup, tournament::Command::Join).await.unwrap();
        let seek = node.app.seeks.open(player, wish.clone(), Duration::from_mins(1));
        sought = seek.await.unwrap().match_id;
    }
    let started = tournaments.command(players[0], cup, tournament::Command::Start).await.unwrap();
    tournaments.create_tables(cup).await.unwrap();

    let mut tables = Vec::new();
    for id in [started.rounds[0].tables[0].seating.id, sought.unwrap()] {
        tables.push(node.app.commands.command(players[0], id, Command::JOIN).await.unwrap());
    }
    assert_eq!(rig.run(3, &[&node]).await, []);
    for table in &tables {
        node.send(players[1].session, table, Command::JOIN).await.unwrap();
    }
    for (seconds, status) in [(6, Status::Playing), (2, Status::Finished)] {
        assert_eq!(rig.run(seconds, &[&node]).await, []);
        for table in &tables {
            assert_eq!(node.look(table).await.status, status);
        }
    }
}
