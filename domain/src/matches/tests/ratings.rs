use super::*;
use crate::stats::RatingTable;

/// A rated match of Orchard that `creator` made, in which player N + 1 holds seat N.
fn rated(creator: PlayerId, seats: u8) -> Scene {
    let terms = Blueprint { rated: true, ..terms("orchard", &vec![OPEN; seats.into()]) };
    let mut scene = Scene::made_by(creator, terms);
    for number in 1..=seats {
        scene.join(number).unwrap();
    }
    scene
}

/// The wins of each seat that the finished match rates.
fn wins(scene: &Scene) -> Vec<u32> {
    assert_eq!(scene.state.status(), Status::Finished);
    RatingTable::default().add(&scene.state).iter().map(|(_, rating)| rating.wins).collect()
}

#[test]
fn a_timeout_before_any_move_is_rated_only_in_an_arranged_match() {
    for (creator, expected) in [(player(2), &[][..]), (PlayerId::SERVER, &[0, 1])] {
        let mut scene = rated(creator, 2);
        scene.wait(100);
        assert_eq!(wins(&scene), expected);
    }
}

#[test]
fn a_timeout_after_a_move_is_rated_and_so_is_a_resignation_before_any() {
    let [mut late, mut resigned] = [(); 2].map(|()| rated(player(2), 2));
    late.step(&mut Dice::new(1));
    late.wait(100);
    resigned.resign(1).unwrap();
    assert_eq!([wins(&late), wins(&resigned)], [[0, 1]; 2]);
}

#[test]
fn the_moves_of_the_bot_that_takes_over_do_not_make_up_for_a_no_show() {
    let (mut scene, mut dice) = (rated(player(2), 3), Dice::new(1));
    scene.wait(100);
    while scene.step(&mut dice) {}
    assert!(wins(&scene).is_empty());
}
