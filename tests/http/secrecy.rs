//! Nothing hidden reaches anyone who may not see it.

use std::collections::{HashMap, HashSet};

use kharman_domain::game::{DealSeed, RulesVersion, Seat, Viewer};
use kharman_domain::registry::{GameId, Move, Options, Ruleset};
use serde::Deserialize;

use crate::support::*;

/// A match on a server of its own, in which each seat has its own player.
struct Twin {
    server: Server,
    players: Vec<Client>,
    game: Match,
}

impl Twin {
    fn new(game: &str, players: u64, terms: &Value) -> Self {
        let server = Server::start();
        let players: Vec<_> = (0..players).map(|_| server.player("Twin")).collect();
        let game =
            server.player("Host").create_with(seats(game, &vec!["open"; players.len()]), terms);
        for player in &players {
            player.ask("join", &game).is(200);
        }
        Self { server, players, game }
    }

    fn play(&self, seat: &Value, play: &Value) {
        let player = &self.players[usize::try_from(seat.as_u64().unwrap()).unwrap()];
        player.post(&self.game.path("/moves"), &json!({"move": play})).is(200);
    }

    /// All that the holder of `seat`, or else a spectator, can learn by asking and by trying.
    fn told_to(&self, seat: Option<usize>, attempts: &[Value]) -> Vec<String> {
        let asker = seat.map_or_else(|| self.server.player("Eve"), |it| self.players[it].clone());
        let (game, id) = (asker.look(&self.game), text(&self.game["game"]));
        let mut paths = vec![format!("/v1/stats/{id}"), format!("/v1/leaderboards/{id}")];
        paths.extend(["/v1/matches", "/v1/matches?my_turn=true", "/v1/exports"].map(String::from));
        paths.push("/v1/audit-log".to_owned());
        paths.extend(["/timeline", "/export"].map(|route| game.path(route)));
        paths.extend((1..=game.seq()).map(|at| game.path(&format!("?at={at}"))));
        for query in ["", "?reveal=true", "?seat=0", "?seat=1", "?at=4&seat=1", "?after=1&wait=1"] {
            paths.extend(["", "/events"].map(|route| game.path(&format!("{route}{query}"))));
        }
        paths.extend(["?lang=en", "?lang=fa"].map(|query| game.path(query)));
        let answers: Vec<_> = paths.iter().map(|path| asker.get(path)).collect();
        let shown = answers.iter().filter(|it| it.json().get("view").is_some()).count();
        assert!(shown >= 3, "only {shown} answers hold a view");
        let mut told: Vec<_> = answers.into_iter().map(|answer| answer.text).collect();
        told.push(json!(Stream::open(&asker, &game.path("/stream")).batch()).to_string());
        let fork =
            json!({"at": game.seq(), "seats": vec![json!({"kind": "me"}); self.players.len()]});
        told.push(asker.post(&game.path("/forks"), &fork).text);
        let illegal = attempts.iter().filter(|it| !list(&game["legal_moves"]).contains(it));
        assert!(illegal.clone().next().is_some(), "every attempt is legal");
        for play in illegal {
            told.push(asker.post(&game.path("/moves"), &json!({"move": play})).text);
        }
        told.iter().map(|answer| mask(answer)).collect()
    }
}

/// Blanks ids, hashes and times.
fn mask(answer: &str) -> String {
    let is_hex = |it: &str| it.len() >= 32 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_time = |it: &str| it.len() == 24 && it.starts_with("20") && it.ends_with('Z');
    answer.split('"').filter(|it| !is_hex(it) && !is_time(it)).collect::<Vec<_>>().join("\"")
}

#[track_caller]
fn assert_alike([one, other]: &[Twin; 2], seat: Option<usize>, attempts: &[Value]) {
    let [one, other] = [one, other].map(|twin| twin.told_to(seat, attempts));
    assert_eq!(one.len(), other.len());
    for (one, other) in one.iter().zip(&other) {
        assert_eq!(one, other);
    }
}

#[track_caller]
fn assert_differ(twins: &[Twin; 2]) {
    let revealed = |it: &Twin| it.server.operator().get(&it.game.path("?reveal=true")).is(200);
    assert_ne!(revealed(&twins[0])["view"], revealed(&twins[1])["view"]);
}

/// Two seeds whose deals look the same to `viewer`.
fn look_alike_seeds(game: GameId, version: RulesVersion, viewer: Viewer) -> [DealSeed; 2] {
    let rules = Ruleset::new(game, version, 2, &Options::default()).unwrap();
    let mut seen = HashMap::new();
    let mut seeds = (0u32..).map(|number| format!("{number:064x}").parse().unwrap());
    let twin_of = |seed| {
        let view = serde_json::to_string(&rules.deal(seed).view(viewer)).unwrap();
        Some([seen.insert(view, seed)?, seed])
    };
    seeds.find_map(twin_of).unwrap()
}

#[test]
fn twins_that_differ_in_the_hands_and_decks_look_alike() {
    for (game, version, suffix) in editions() {
        // In the other games a seat sees so much that no two deals look alike to it.
        let first_seat = ["orchard", "keyflower"].contains(&game.as_str());
        let first_seat = first_seat.then_some((Viewer::Seat(Seat::FIRST), Some(0)));
        let attempts = each(list(&vector(&format!("{game}{suffix}"))[0]["steps"]), "/move");
        for (viewer, seat) in [(Viewer::Spectator, None)].into_iter().chain(first_seat) {
            let twins = look_alike_seeds(game, version, viewer).map(|seed| {
                Twin::new(game.as_str(), 2, &json!({"seed": seed, "rules_version": version}))
            });
            assert_differ(&twins);
            assert_alike(&twins, seat, &list(&attempts)[..40]);
        }
    }
}

/// The legal moves before each step of a reference match.
fn choices(game: GameId, version: RulesVersion, vector: &Value) -> impl Iterator<Item = Value> {
    let players = vector["players"].as_u64().unwrap().try_into().unwrap();
    let options = Options::deserialize(&vector["options"]).unwrap();
    let rules = Ruleset::new(game, version, players, &options).unwrap();
    let mut table = rules.deal(text(&vector["seed"]).parse().unwrap());
    list(&vector["steps"]).iter().map(move |step| {
        let seat = Seat::deserialize(&step["seat"]).unwrap();
        let legal = json!(table.legal_moves(seat));
        table.apply(seat, Move::from_json(&step["move"]).unwrap(), None);
        legal
    })
}

#[test]
fn twins_that_differ_in_one_secret_move_look_alike() {
    let secret_moves = [
        ("villagers.plan", "card"),
        ("villagers.discard", "card"),
        ("seasons_of_rice.discard", "card"),
        ("seasons_of_rice.buy", "rice"),
    ];
    for (kind, secret) in secret_moves {
        let game: GameId = kind.split('.').next().unwrap().parse().unwrap();
        let own: Vec<_> = editions().filter(|edition| edition.0 == game).collect();
        assert!(!own.is_empty());
        for (_, version, suffix) in own {
            let vectors = vector(&format!("{game}{suffix}"));
            assert_move_is_secret(game, version, &vectors, kind, secret);
        }
    }
}

/// Plays twins up to the earliest move of a `kind` that could have had another card as its `secret`.
fn assert_move_is_secret(
    game: GameId,
    version: RulesVersion,
    vectors: &[Value],
    kind: &str,
    secret: &str,
) {
    let catalogue = format!("/v1/games/{game}?rules_version={version}");
    let cards = Server::start().stranger().get(&catalogue).is(200);
    let deck = |play: &Value| {
        let card = list(&cards["cards"]).iter().find(|card| card["id"] == play[secret]);
        card.map(|card| card["group"].clone())
    };
    // A move that is the same but for its secret card, which is of the same deck.
    let alternative = |step: &Value, legal: &Value| {
        let made = Some(&step["move"]).filter(|made| made["type"] == kind)?;
        // Goods in a hand are public, and so is discarding one.
        let is_public = kind == "villagers.discard" && deck(made) == Some(json!("good"));
        let is_twin = |other: &&Value| {
            let mut disguised = (*other).clone();
            disguised[secret] = made[secret].clone();
            disguised == *made && *other != made && deck(other) == deck(made)
        };
        list(legal).iter().find(is_twin).filter(|_| !is_public).cloned()
    };
    let chances = vectors.iter().filter_map(|vector| {
        let steps = list(&vector["steps"]).iter().zip(choices(game, version, vector));
        let mut steps = steps.enumerate();
        steps.find_map(|(at, (step, legal))| Some((at, vector, alternative(step, &legal)?)))
    });
    let (at, vector, other) = chances.min_by_key(|(at, ..)| *at).unwrap();

    let (steps, players) = (list(&vector["steps"]), vector["players"].as_u64().unwrap());
    let plays = [steps[at]["move"].clone(), other];
    let terms =
        json!({"seed": vector["seed"], "options": vector["options"], "rules_version": version});
    let twins = plays.each_ref().map(|play| {
        let twin = Twin::new(game.as_str(), players, &terms);
        steps[..at].iter().for_each(|step| twin.play(&step["seat"], &step["move"]));
        twin.play(&steps[at]["seat"], play);
        twin
    });
    assert_differ(&twins);
    assert_alike(&twins, None, &plays);
    assert_alike(&twins, Some(usize::from(steps[at]["seat"] == 0)), &plays);
}

#[test]
fn no_answer_during_play_and_no_log_line_holds_a_seed_a_secret_or_a_token() {
    let seeded_or_not = |edition: (GameId, RulesVersion, String)| {
        [None, Some(SEED)]
            .map(|seed| (edition.0, json!({"rules_version": edition.1, "seed": seed})))
    };
    for (game, terms) in editions().flat_map(seeded_or_not) {
        let mut twin = Twin::new(game.as_str(), 2, &terms);
        let [ada, bijan] = &twin.players.clone()[..] else { unreachable!() };
        let mut sent = json!([twin.game.0, ada.step(&twin.game).0]).to_string();
        for route in ["", "/events", "/timeline", "/export", "?reveal=true", "?at=1"] {
            sent.extend([ada, bijan].map(|player| player.get(&twin.game.path(route)).text));
        }
        sent += &json!(Stream::open(bijan, &twin.game.path("/stream")).batch()).to_string();
        sent += &ada.get("/v1/matches").text;
        sent += &ada.get("/metrics").text;

        bijan.ask("resign", &twin.game).is(200);
        let export = ada.export(&twin.game);
        let operator = twin.server.operator().token;
        twin.server.stop();
        let log = twin.server.log();
        for secret in [text(&export["secret"]), text(&export["deal_seed"]), &ada.token, &operator] {
            assert!(!sent.contains(secret) && !log.contains(secret));
        }
        let words: HashSet<_> = log.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let cards: Vec<_> = export["deal"].as_object().unwrap().values().flat_map(list).collect();
        assert!(words.contains(twin.game.id()) && !cards.is_empty());
        for card in cards {
            assert!(!words.contains(text(card)), "{card}");
        }
    }
}

#[test]
fn other_viewpoints_open_to_the_operator_during_play_and_to_all_afterwards() {
    let twin = Twin::new("orchard", 2, &json!({}));
    let (ada, game) = (&twin.players[0], &twin.game);
    for route in ["", "/events"] {
        ada.get(&game.path(&format!("{route}?seat=1"))).refused(403, "not_your_seat");
        ada.get(&game.path(&format!("{route}?reveal=true"))).refused(403, "forbidden");
    }
    ada.get(&game.path("/stream?seat=1")).refused(403, "not_your_seat");
    ada.get(&game.path("/export")).refused(409, "match_not_over");
    let hers = twin.players[1].look(game).0;
    assert_eq!(twin.server.operator().get(&game.path("?seat=1")).is(200), hers);
    ada.ask("resign", game).is(200);
    assert_eq!(twin.server.stranger().get(&game.path("?seat=1&at=4")).is(200), hers);
}

#[test]
fn during_play_the_creator_sees_no_more_than_their_own_seat() {
    let server = Server::start();
    let [host, guest] = ["Host", "Guest"].map(|name| server.player(name));
    let game = host.challenge(&guest);
    for route in ["", "/events"] {
        host.get(&game.path(&format!("{route}?seat=1"))).refused(403, "not_your_seat");
        host.get(&game.path(&format!("{route}?reveal=true"))).refused(403, "forbidden");
    }
}

#[test]
fn an_aborted_seeded_match_opens_only_to_its_creator_and_the_operator() {
    let server = Server::start();
    let [host, eve] = ["Host", "Eve"].map(|name| server.player(name));
    let game = host.create_with(seats("orchard", &["me", "open"]), &json!({"seed": SEED}));
    host.ask("abort", &game).is(200);
    for route in ["/export", "?reveal=true", "/events?reveal=true"] {
        eve.get(&game.path(route)).refused(403, "forbidden");
        assert!(host.get(&game.path(route)).text.contains(SEED));
        assert!(server.operator().get(&game.path(route)).text.contains(SEED));
    }
}

#[test]
fn an_event_looks_the_same_from_a_viewpoint_for_ever() {
    let twin = Twin::new("villagers", 2, &json!({}));
    let [ada, bijan] = &twin.players[..] else { unreachable!() };
    ada.step(&twin.game);
    bijan.step(&twin.game);
    let before = ada.events(&twin.game);
    assert_eq!(before.last().unwrap()["data"], json!({"type": "move_played", "seat": 1}));
    ada.ask("resign", &twin.game).is(200);
    assert_eq!(ada.events(&twin.game)[..before.len()], before);
    let revealed = ada.items(&twin.game.path("/events?reveal=true"));
    assert_eq!(revealed[before.len() - 1]["data"]["move"]["type"], "villagers.plan");
}

#[test]
fn signatures_token_ids_and_the_audit_log_reach_nobody_else_in_any_game() {
    let server = Server::start();
    for (game, version, _) in editions() {
        let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
        let (ada, key) = (ada.replace_token(), Signer::new(1));
        let mut terms = key.terms();
        terms["rules_version"] = version.into();
        let game = ada.create_with(seats(game.as_str(), &["me", "open"]), &terms);
        bijan.ask("join", &game).is(200);
        let mut secrets = vec![text(&ada.items("/v1/players/me/tokens")[0]["id"]).to_owned()];
        let askers = [&bijan, &eve, &server.stranger()];
        let from_now = game.path(&format!("/stream?after={}", ada.look(&game).seq()));
        let mut streams = askers.map(|asker| Stream::open(asker, &from_now));
        while secrets.len() < 4 {
            let seen = ada.look(&game);
            let Some(request) = seen.some_move() else {
                bijan.step(&game);
                continue;
            };
            let request = key.request(&seen, &request["move"]);
            ada.post(&game.path("/moves"), &request).is(200);
            secrets.push(text(&request["signature"]).to_owned());
        }
        let operator = server.operator();
        let revealed = operator.get(&game.path("/events?reveal=true")).text;
        for own in [ada.get(&game.path("/events")).text, revealed] {
            assert!(secrets.iter().all(|secret| own.contains(secret)));
        }

        let mut paths = ["", "/events?lang=en", "/events?seat=0", "/events?reveal=true", "/export"]
            .map(|route| game.path(route))
            .to_vec();
        let queries =
            [String::new(), format!("?match={}", game.id()), format!("?player={}", ada.id)];
        paths.extend(queries.map(|query| format!("/v1/audit-log{query}")));
        let told = |asker: &Client| paths.iter().map(|it| asker.get(it).text).collect::<String>();
        for (asker, stream) in askers.iter().zip(&mut streams) {
            let replayed = Stream::open(asker, &game.path("/stream")).batch();
            let told = told(asker) + &json!([stream.batch(), replayed]).to_string();
            assert!(secrets.iter().all(|secret| !told.contains(secret)), "{told}");
            assert_eq!(told.contains("hands_read"), asker.id == bijan.id);
        }
        let unrevealed = operator.get(&game.path("/events")).text;
        assert!(secrets[1..].iter().all(|signature| !unrevealed.contains(signature)));
        // The end opens the cards and the signatures to all, but not her token.
        bijan.ask("resign", &game).is(200);
        assert!(
            askers.map(told).iter().all(|it| it.contains(&secrets[1]) && !it.contains(&secrets[0]))
        );
    }
}
