//! What holds of every game's bots.

use kharman_domain::bot::{Knowledge, Level, Simulation};
use kharman_domain::game::{Dice, Viewer};
use kharman_domain::registry::Options;

use crate::for_every_game;
use crate::playouts::{legal_moves, steps};
use crate::secrecy::redealt;

for_every_game! {
    fn the_same_view_over_different_hidden_deals_gives_the_same_legal_move<G>() {
        for (level, every) in [(Level::Easy, 5), (Level::Medium, 5), (Level::Hard, 250)] {
            for (step, seed) in steps::<G>(12).step_by(every).zip(0..) {
                let choose = |position: G| {
                    let knowledge = Knowledge::new(&position, step.seat, step.players);
                    let moves = legal_moves(&position, step.seat);
                    level.choose(&knowledge, &moves, &mut Dice::new(seed)).unwrap()
                };
                let play = choose(step.position);
                assert_eq!(choose(redealt(step.position, Viewer::Seat(step.seat), !seed)), play);
                assert_eq!(step.position.check(step.seat, play), Ok(()));
            }
        }
    }

    fn medium_beats_easy_however_the_series_is_split<G>() {
        let bots = vec![Level::Medium, Level::Easy];
        let series = Simulation::new(G::ID, &Options::default(), bots, [9; 32].into()).unwrap();
        let whole = series.play(0..400);
        assert_eq!(series.play(133..400).merge(series.play(0..133)), whole);
        let medium = whole.by_bot().next().unwrap();
        assert!(medium.win_share >= 0.85, "{medium:?}");
    }
}
