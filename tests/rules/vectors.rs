//! Whole matches made by a separate implementation of the rulebooks.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use kharman_domain::game::{DealSeed, Seat, Viewer, ranks};
use kharman_domain::registry::{GameId, Move, Options, Ruleset, Table};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Vector {
    game: GameId,
    players: u8,
    seed: DealSeed,
    options: Options,
    steps: Vec<Step>,
    scores: Vec<i32>,
    ranks: Vec<u8>,
}

#[derive(Deserialize)]
struct Step {
    to_move: Vec<Seat>,
    legal_count: usize,
    legal: Option<Vec<Move>>,
    seat: Seat,
    #[serde(rename = "move")]
    play: Move,
    scores: Vec<i32>,
}

impl Vector {
    fn deal(&self) -> Table {
        Ruleset::new(self.game, 1, self.players.into(), &self.options).unwrap().deal(self.seed)
    }
}

fn path(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../tests", file].iter().collect()
}

fn vectors(game: GameId) -> Vec<Vector> {
    let text = fs::read_to_string(path(&format!("vectors/{game}.jsonl"))).unwrap();
    let vectors: Vec<_> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!vectors.is_empty());
    vectors
}

#[test]
fn every_vector_replays_exactly() {
    for (line, vector) in GameId::ALL.iter().flat_map(|&game| (1..).zip(vectors(game))) {
        let mut table = vector.deal();
        for (index, step) in vector.steps.iter().enumerate() {
            let place = format!("{} line {line} step {index}", vector.game);
            let legal = table.legal_moves(step.seat);
            assert_eq!(json!(table.to_move()), json!(step.to_move), "{place}");
            assert_eq!(legal.len(), step.legal_count, "{place}: {legal:?}");
            for play in step.legal.iter().flatten().chain([&step.play]) {
                assert!(legal.contains(play), "{place}: {play:?} is not in {legal:?}");
            }
            assert_eq!(table.check(step.seat, step.play), Some(Ok(())), "{place}");
            table.apply(step.seat, step.play, None);
            assert_eq!(table.scores(), step.scores, "{place}");
        }
        let standings: Vec<_> = Seat::all(vector.players).map(|s| table.standing(s)).collect();
        assert!(table.to_move().is_empty());
        assert_eq!((table.scores(), ranks(&standings)), (vector.scores, vector.ranks));
    }
}

/// Run with `KHARMAN_BLESS=1` to accept new wording.
#[test]
fn the_first_vector_of_each_game_reads_as_its_golden_playthrough() {
    for &game in GameId::ALL {
        let vector = &vectors(game)[0];
        let mut table = vector.deal();
        let mut story = String::new();
        for step in &vector.steps {
            let mut effects = Vec::new();
            table.apply(step.seat, step.play, Some(&mut effects));
            let told = effects.iter().map(|it| it.seen_by(Viewer::Seat(Seat::FIRST)).to_string());
            writeln!(story, "{}", told.collect::<Vec<_>>().join(" ")).unwrap();
        }
        let golden = path(&format!("rules/golden/{game}.txt"));
        if env::var_os("KHARMAN_BLESS").is_some() {
            fs::write(&golden, &story).unwrap();
        }
        assert_eq!(story, fs::read_to_string(golden).unwrap());
    }
}
