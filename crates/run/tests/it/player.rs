//! Going back in time.

use bitlife_core::{Grid, Options, Rect, Rule, Soup, Universe};
use bitlife_run::{Error, Player, Resources, Share, Start};

fn player(side: u64, options: Options) -> Player {
    let grid = Grid::torus(side, side).unwrap();
    let start = Start::soup(Soup::new(3), grid.extent(), grid, Rule::LIFE);
    let (universe, _) = start.load(&Resources::new(options, None, Share::WHOLE)).unwrap();
    Player::new(universe, start)
}

fn step(player: &mut Player) -> Universe {
    player.step(1);
    player.catch_up().unwrap();
    player.universe().clone()
}

#[test]
fn stepping_back_shows_each_generation_as_it_was_left_and_undoes_later_edits() {
    let mut player = player(64, Options::new());
    let mut seen = Vec::new();
    for generation in 0..20 {
        if generation % 7 == 0 {
            player.edit().unwrap().fill_rect(Rect::new(generation, 0, 9, 9)).unwrap();
        }
        seen.push(player.universe().clone());
        step(&mut player);
    }
    for earlier in seen[5..].iter().rev() {
        player.step_back().unwrap();
        player.catch_up().unwrap();
        assert_eq!(
            (player.universe(), player.universe().generation()),
            (earlier, earlier.generation())
        );
    }
    assert_eq!(step(&mut player), seen[6]);
    let unedited = step(&mut player);
    assert_ne!(unedited, seen[7]);
    step(&mut player);
    player.step_back().unwrap();
    player.catch_up().unwrap();
    assert_eq!(*player.universe(), unedited);

    player.step_back().unwrap();
    assert!(player.is_replaying());
    assert_eq!(*player.edit().unwrap(), seen[6]);

    player.restart().unwrap();
    assert_eq!(*player.universe(), seen[0]);
    assert!(matches!(player.step_back(), Err(Error::NoHistory)));
}

#[test]
fn without_room_for_a_copy_it_cannot_step_back_but_still_restarts() {
    let mut player = player(2048, Options::new().max_memory(1 << 20));
    let first = player.universe().clone();
    step(&mut player);
    assert!(matches!(player.step_back(), Err(Error::NoHistory)));
    player.restart().unwrap();
    assert_eq!((player.universe(), player.universe().generation()), (&first, 0));
}

#[test]
fn it_goes_to_any_generation_with_or_without_room_for_copies() {
    for options in [Options::new(), Options::new().max_memory(1 << 20)] {
        let mut player = player(2048, options);
        let first = player.universe().clone();
        for generation in [9, 4, 4, 0, 6] {
            player.go_to(generation).unwrap();
            player.catch_up().unwrap();
            let mut expected = first.clone();
            expected.step(generation).unwrap();
            assert_eq!(
                (player.universe(), player.universe().generation()),
                (&expected, generation)
            );
        }
        player.go_to(u64::MAX).unwrap();
        assert_eq!(player.goal(), Some(u64::MAX));
        player.pause();
        assert_eq!((player.goal(), player.advance(|| false).unwrap()), (None, false));
    }
}
