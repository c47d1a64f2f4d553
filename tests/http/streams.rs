//! Following a match without polling.

use crate::support::*;

#[test]
fn a_stream_cut_after_every_event_and_resumed_equals_the_log() {
    let server = Server::start();
    let ada = server.player("Ada");
    let mut game = ada.create(&seats("seasons_of_rice", &["me", "easy"]));
    let mut received = Vec::new();
    while !game.is_over() {
        game = ada.step(&game);
        while (received.len() as u64) < game.seq() {
            let resumed = ada.with("last-event-id", &received.len().to_string());
            received.extend(Stream::open(&resumed, &game.path("/stream?after=1")).events().next());
        }
    }
    assert_eq!(received, ada.events(&game));
}

#[test]
fn a_stream_cut_by_a_restart_and_resumed_equals_the_log_and_then_ends() {
    let mut server = Server::start();
    let (ada, watcher) = (server.player("Ada"), server.stranger());
    let mut game = ada.create(&hot_seat("villagers"));
    let mut stream = Stream::open(&watcher, &game.path("/stream"));
    for _ in 0..10 {
        game = ada.step(&game);
    }
    server.restart();
    let mut received: Vec<_> = stream.events().collect();

    let stream = Stream::open(&watcher, &game.path(&format!("/stream?after={}", received.len())));
    game = ada.finish(&game);
    let frames: Vec<_> = stream.collect();
    let [.., (_, last), (end, _)] = &frames[..] else { panic!("{frames:?}") };
    assert_eq!((last, &**end), (&watcher.look(&game).0, "end"));
    received.extend(frames.into_iter().filter(|(kind, _)| kind == "event").map(|(_, it)| it));
    assert_eq!(received, watcher.events(&game));

    watcher.get(&game.path(&format!("/stream?after={}", game.seq()))).is(204);
    watcher.get(&game.path(&format!("/stream?after={}", game.seq() + 1))).blames("after");
}

#[test]
fn each_viewer_gets_each_move_as_it_is_made_whatever_compression_they_accept() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.create(&seats("orchard", &["me", "open"]));
    let viewers = [(&ada, "gzip"), (&bijan, "br"), (&server.stranger(), "gzip, deflate, br")]
        .map(|(viewer, encoding)| viewer.with("accept-encoding", encoding));
    bijan.ask("join", &game).is(200);
    let mut streams = viewers.each_ref().map(|it| Stream::open(it, &game.path("/stream?after=3")));
    for _ in 0..8 {
        let mover = if ada.look(&game)["to_move"] == json!([0]) { &ada } else { &bijan };
        let seq = mover.step(&game).seq();
        for (viewer, stream) in viewers.iter().zip(&mut streams) {
            let events = viewer.items(&game.path(&format!("/events?after={}", seq - 1)));
            assert_eq!(stream.batch(), (events, viewer.look(&game).0));
        }
    }
}

#[test]
fn a_quiet_stream_has_heartbeats_and_a_vanished_subscriber_is_released() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let [mut kept, vanishing] = [(); 2].map(|()| Stream::open(&ada, &game.path("/stream")));
    assert_eq!(server.metric("open_streams"), 2);
    drop(vanishing);
    kept.await_heartbeat();
    eventually("the stream is released", || server.metric("open_streams") == 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_subscriber_who_stops_reading_holds_up_no_move_and_is_released() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&seats("keyflower", &["me"; 4]));
    let stalled = server.dial(&format!("GET {} HTTP/1.1\r\nHost: x\r\n\r\n", game.path("/stream")));
    socket2::SockRef::from(&stalled).set_recv_buffer_size(1).unwrap();
    eventually("it is subscribed", || server.metric("open_streams") == 1);
    assert_eq!((0..100).fold(game, |game, _| ada.step(&game))["status"], "playing");
    eventually("it is released", || server.metric("open_streams") == 0);
}

#[test]
fn a_stream_closes_when_its_token_is_revoked() {
    let server = Server::start();
    let old = server.player("Ada");
    let game = old.create(&hot_seat("orchard"));
    let mut stream = Stream::open(&old, &game.path("/stream?after=2"));
    let new = old.replace_token();
    new.step(&game);
    assert_eq!(stream.next(), None);
}

#[test]
fn a_long_poll_answers_at_the_next_event_or_when_its_time_is_up() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    assert_eq!(ada.get(&game.path("?after=1&wait=30")).is(200), game.0);
    assert_eq!(ada.get(&game.path("?after=2&wait=1")).is(200), game.0);
    std::thread::scope(|scope| {
        let poll = scope.spawn(|| ada.get(&game.path("?after=2&wait=30")));
        eventually("it waits", || server.metric("open_streams") == 1);
        assert_eq!(ada.step(&game).0, poll.join().unwrap().is(200));
    });
}
