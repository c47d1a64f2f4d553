//! Reviews of matches made to order.

use kharman_domain::bot::Level;
use kharman_domain::game::{DealSeed, Dice, Seat};
use kharman_domain::matches::{Blueprint, Change, Log, SeatRequest};
use kharman_domain::proof::Secret;
use kharman_domain::registry::{GameId, Move, Options, Ruleset};
use kharman_domain::review::Review;
use kharman_domain::time::Timestamp;

use crate::playouts::seed;

/// `medium` in seat 0 against `easy`, with the other legal moves at each move.
fn lopsided(game: GameId, seed: DealSeed) -> (Log, Vec<Vec<Move>>) {
    let levels = [Level::Medium, Level::Easy];
    let mut table = Ruleset::new(game, 1, 2, &Options::default()).unwrap().deal(seed);
    let (mut dice, mut moves, mut choices) = (Dice::new(1), Vec::new(), Vec::new());
    while let Some(seat) = table.to_move().first() {
        let play = table.bot_move(seat, levels[seat.index()], &mut dice).unwrap();
        choices.push(table.legal_moves(seat).into_iter().filter(|&it| it != play).collect());
        table.apply(seat, play, None);
        moves.push((seat, play));
    }
    let mut blueprint = Blueprint::new(game, levels.map(|level| SeatRequest::Bot { level }).into());
    blueprint.seed = Some(seed);
    let (id, secret) = ([0; 16].into(), Secret::from([0; 32]));
    let creation = blueprint.settle(id, [0; 16].into(), &secret).unwrap();
    let records =
        Change::create(creation, secret, Timestamp::from_millis(0), &moves).unwrap().records;
    (Log { id, secret, records }, choices)
}

#[test]
fn a_review_blames_random_play_and_suggests_only_other_legal_moves() {
    for &game in GameId::ALL {
        let (log, others) = lopsided(game, seed(&mut Dice::new(1)));
        let items = Review::of(&log).unwrap().items;
        assert_eq!(items.len(), others.len());
        for (item, others) in items.iter().zip(others) {
            assert!(item.best.is_none_or(|best| others.contains(&best)), "{game}: {item:?}");
            assert_eq!(item.best.is_some(), item.loss > 0.0, "{game}: {item:?}");
            assert!((item.win_chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{game}: {item:?}");
        }
        assert!(items.iter().any(|it| it.seat != Seat::FIRST && it.loss > 0.05), "{game}");
    }
}
