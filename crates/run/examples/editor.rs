//! What an editor does, with the libraries alone: load, paste, erase, change the rule, undo, and
//! cancel a long step.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use bitlife_core::{Options, Orientation, Paste, Rect, Soup, Universe};
use bitlife_io::Reader;
use bitlife_run::{Camera, Resources, Result, Share};

const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                   2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn main() -> Result<()> {
    let resources = Resources::new(Options::new(), None, Share::WHOLE);
    let (mut universe, _) = Reader::new().load(GUN.as_bytes(), &resources.options())?;

    let gun = universe.copy_rect(Rect::ALL)?;
    universe.paste(&gun, Paste::at(40, 14).orientation(Orientation::Rotate180))?;
    show("Two guns, the second turned", &universe)?;

    universe.clear_rect(Rect::new(72, 14, 4, 9))?;
    show("Without the second one's last block", &universe)?;

    let undo = universe.try_clone()?;
    universe.set_rule("HighLife".parse()?)?;
    universe.step(40)?;
    show("Under another rule", &universe)?;
    assert_ne!(universe, undo);
    universe = undo;
    show("With that undone", &universe)?;

    // A soup under this rule never settles, so the step would not end by itself.
    universe.set_rule("B34/S34".parse()?)?;
    universe.sow(Rect::centered(64, 64), Soup::new(1))?;
    let cancelled = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(300));
            cancelled.store(true, Relaxed);
        });
        universe.step_watched(1 << 50, |_| match cancelled.load(Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
    })?;
    assert!(universe.generation() < 1 << 50);
    show("A long step, cancelled", &universe)
}

/// Prints the live cells in a window of 80 × 24 characters.
fn show(title: &str, universe: &Universe) -> Result<()> {
    let (rule, generation) = (universe.rule(), universe.generation());
    println!("{title}: {} cells at generation {generation} of {rule}", universe.population());
    let camera = Camera::fitting(universe.bounding_box().unwrap_or_default(), (80, 24));
    for row in camera.view()?.frame.render(universe)?.rows() {
        println!(
            "{}",
            String::from_iter(row.iter().map(|&shade| if shade > 0 { 'O' } else { '.' }))
        );
    }
    Ok(())
}

#[test]
fn every_edit_succeeds_and_the_step_is_cancelled() -> Result<()> {
    main()
}
