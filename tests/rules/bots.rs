//! What holds of every game's bots.

use kharman_domain::bot::{Entrant, Knowledge, Level, Series};
use kharman_domain::game::{Dice, Viewer};
use kharman_domain::registry::{Options, Ruleset};

use crate::for_every_game;
use crate::hits::Hits;
use crate::playouts::{legal_moves, steps};
use crate::secrecy::redealt;

const LEVELS: [Level; 2] = [Level::Medium, Level::Easy];

for_every_game! {
    fn the_same_view_over_different_hidden_deals_gives_the_same_legal_move<G>() {
        for (level, every) in [(Level::Easy, 5), (Level::Medium, 5), (Level::Hard, 250)] {
            let mut changed = Hits::of::<G>();
            for (step, seed) in steps::<G>(12).step_by(every).zip(0..) {
                let choose = |position: G| {
                    let knowledge = Knowledge::new(&position, step.seat, step.players);
                    let moves = legal_moves(&position, step.seat);
                    level.choose(&knowledge, &moves, &mut Dice::new(seed)).unwrap()
                };
                let play = choose(step.position);
                let twin = redealt(step.position, Viewer::Seat(step.seat), !seed);
                assert_eq!(choose(twin), play);
                assert_eq!(step.position.check(step.seat, play), Ok(()));
                changed.count(step.version, twin != step.position);
            }
            changed.assert_at_least(1);
        }
    }

    fn medium_beats_easy_however_the_series_is_split<G>() {
        let matches = 400 / G::ABOUT.rulebooks.len() as u64;
        for version in G::ABOUT.rules_versions() {
            let rules = Ruleset::new(G::ID, version, 2, &Options::default()).unwrap();
            let series = Series::new(rules, [9; 32].into());
            let play = |numbers| series.play(numbers, &mut LEVELS.map(Entrant::House)).unwrap();
            let whole = play(0..matches);
            assert_eq!(play(67..matches).merge(play(0..67)), whole);
            let medium = whole.by_bot().next().unwrap();
            assert!(medium.win_share >= 0.85, "version {version}: {medium:?}");
        }
    }
}
