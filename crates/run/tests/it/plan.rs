//! Starts and plans, without a command line.

use std::cell::Cell;
use std::fs::{read_to_string, write};
use std::ops::ControlFlow;
use std::time::Duration;

use bitlife_census::{Fate, Until};
use bitlife_core::{Engine, Grid, Options, Orientation, Paste, Rect, Rule, Soup, Universe};
use bitlife_io::Reader;
use bitlife_run::{
    Checkpoint, Destination, Ensemble, Error, Event, Every, Goal, Input, Local, Member, Origin,
    Output, Plan, Resources, Share, Simulation, Start, Stop, Task,
};

fn load(start: &Start) -> bitlife_run::Result<(Universe, Origin)> {
    start.load(&Resources::new(Options::new(), None, Share::WHOLE))
}

fn blinker() -> Local<'static> {
    Local::new(Reader::new().load(&b"3o!"[..], &Options::new()).unwrap().0, &|| false)
}

#[test]
fn an_empty_start_takes_the_first_pasted_rule_and_names_the_file_that_does_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let [high, plain] =
        [("high", "x = 2, y = 1, rule = B36/S23\n2o!"), ("plain", "3o!")].map(|(name, text)| {
            write(folder.path().join(name), text).unwrap();
            Input::new(folder.path().join(name))
        });
    let start = |grid| {
        let turned = Paste::at(5, 0).orientation(Orientation::Rotate90);
        Start::empty(grid, None).paste(high.clone(), Reader::new(), Paste::at(0, 0)).paste(
            plain.clone(),
            Reader::new(),
            turned,
        )
    };
    let (universe, origin) = load(&start(Grid::INFINITE)).unwrap();
    assert!(universe.live_cells().eq([(0, 0), (1, 0), (5, 0), (5, 1), (5, 2)]));
    assert_eq!(
        (universe.rule().to_string(), origin.other_rules),
        ("B36/S23".into(), vec![(plain.name(), Rule::LIFE)])
    );

    let error = load(&start(Grid::bounded(8, 8).unwrap())).unwrap_err();
    assert!(matches!(error.root(), Error::Core(bitlife_core::Error::Outside { x: 5, .. })));
    assert!(
        matches!(error, Error::During { task: Task::Pasting(name), .. } if name == plain.name())
    );
}

#[test]
fn an_output_that_fails_costs_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let mut plan = Plan::new(Goal::Reach(3));
    plan.outputs = ["missing/a.rle", "b.cells"].map(|name| Output::new(path(name))).into();
    plan.stats = Some(Destination::new(path("c.csv")));
    plan.every = Every::Linear(2.try_into().unwrap());
    assert!(plan.check_destinations().is_err());

    let outcome = plan.carry_out(&mut blinker(), &Origin::default(), &mut |_| {}).unwrap();
    assert!(matches!(
        (&outcome.stop, outcome.generations, &outcome.failures[..]),
        (Stop::Done, 3, [_])
    ));
    assert!(read_to_string(path("b.cells")).unwrap().ends_with("O\nO\nO\n"));
    assert_eq!(read_to_string(path("c.csv")).unwrap(), "generation,population\n0,3\n2,3\n3,3\n");
}

#[test]
fn an_interrupted_run_leaves_a_checkpoint_of_the_generation_that_it_reports() {
    let folder = tempfile::tempdir().unwrap();
    let (path, reached, mut ended) = (folder.path().join("run.blife"), Cell::new(0), None);
    let mut plan = Plan::new(Goal::Unlimited);
    plan.checkpoint = Some(Checkpoint::new(&path, Duration::MAX));
    plan.stats = Some(Destination::new(folder.path().join("run.csv")));
    let interrupted = || reached.get() >= 7;
    let mut local = Local::new(blinker().into_universe(), &interrupted);
    let outcome = plan.carry_out(&mut local, &Origin::default(), &mut |event| match event {
        Event::Reached { generation, .. } => reached.set(generation),
        Event::Ended { generation, .. } => ended = Some(generation),
        _ => {}
    });
    assert!(matches!(outcome.unwrap().stop, Stop::Interrupted));
    assert!(matches!(
        plan.carry_out(&mut local, &Origin::default(), &mut |_| {}),
        Err(Error::Interrupted)
    ));
    let (saved, _) = load(&Start::file(Input::new(path), Reader::new())).unwrap();
    assert_eq!((ended, saved.generation(), &saved), (Some(7), 7, &local.into_universe()));
}

#[test]
fn a_run_ends_at_a_cycle_and_refuses_a_goal_that_it_cannot_reach() {
    let (mut local, mut plan) = (blinker(), Plan::new(Goal::Unlimited));
    plan.until = Some(Until::Cycle);
    let outcome = plan.carry_out(&mut local, &Origin::default(), &mut |_| {}).unwrap();
    assert!(matches!(outcome.stop, Stop::Fate(Fate::Cycle { cycle, .. }) if cycle.period() == 2));
    let mut refusal =
        |goal| Plan::new(goal).carry_out(&mut local, &Origin::default(), &mut |_| {}).unwrap_err();
    assert!(matches!(refusal(Goal::Reach(1)), Error::PastGoal { generation: 2, goal: 1, .. }));
    assert!(matches!(
        refusal(Goal::Advance(u64::MAX)),
        Error::GenerationOverflow { generation: 2, .. }
    ));
}

#[test]
fn a_run_of_an_ensemble_that_outgrows_its_share_of_the_memory_gets_all_of_it() {
    let start = Start::soup(Soup::new(0), Rect::centered(8, 8), Grid::INFINITE, Rule::LIFE);
    let options = Options::new().engine(Engine::Sparse).max_memory(40 << 20);
    let options = Resources::new(options, 2.try_into().ok(), Share::WHOLE).options();
    let work = |member: &mut Member<'_>| {
        member.simulation.reserve_memory(if member.seed == 1 { 30 << 20 } else { 0 })?;
        Ok(member.seed)
    };
    let mut seeds = Vec::new();
    let mut collect = |seed| {
        seeds.push(seed);
        Ok(())
    };
    let ensemble = Ensemble::new(start, vec![0..=3]).unwrap();
    ensemble.map(&options, &work, &mut collect, &|_| ControlFlow::Continue(())).unwrap();
    assert_eq!(seeds, [0, 1, 2, 3]);
}
