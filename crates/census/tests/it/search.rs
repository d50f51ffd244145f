//! The fast search finds what a plain run of each soup does.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use bitlife_census::{Ending, Error, Fate, Report, Search, SoupName, Symmetry};
use bitlife_core::{Backend, Grid, Options, Orientation, Rule};
use bitlife_par::Threads;
use proptest::prelude::*;

use crate::reference::{Cells, census, seeded, universe};

fn search(
    prefix: &str,
    symmetry: Symmetry,
    rule: Rule,
    soups: Range<u64>,
    options: &Options,
) -> Search {
    let mut search = Search::new(prefix, symmetry, rule, options).unwrap();
    search.run(soups, &|_| ControlFlow::Continue(())).unwrap();
    search
}

fn life(soups: Range<u64>) -> Search {
    search("k_test", Symmetry::C1, Rule::LIFE, soups, &Options::new())
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn the_search_agrees_with_a_census_of_each_soup(
        prefix in "[a-z]{6}", symmetry in prop_oneof![Just(0), 0..16_usize],
        rule in prop::sample::select(&["Life", "Life", "Life", "B38/S238", "DayAndNight", "tlife", "B2/S34H", "B36/S125"][..]),
        backend in prop::sample::select(Backend::available().collect::<Vec<_>>()),
    ) {
        let (symmetry, rule) = (Symmetry::ALL[symmetry].0, rule.parse().unwrap());
        let report = search(&prefix, symmetry, rule, 0..30, &Options::new().backend(backend)).report();
        let (mut expected, mut lifespans) = (BTreeMap::<_, (u64, Vec<_>)>::new(), Vec::new());
        for name in (0..30).map(|number| format!("{symmetry}/{prefix}{number}")) {
            if report.unsettled.iter().any(|it| it.samples.contains(&name)) {
                continue;
            }
            let (fate, found) = census(&mut universe(name.parse::<SoupName>().unwrap().cells(), Grid::INFINITE, rule), None);
            let Some(Fate::Stable { lifespan: Some(lifespan) }) = fate else { panic!("{name}") };
            lifespans.push((lifespan, name.clone()));
            for counted in found.objects {
                let (count, samples) = expected.entry(counted.object.apgcode).or_default();
                *count += counted.count;
                samples.extend((samples.len() < 10).then(|| name.clone()));
            }
        }
        lifespans.sort_by_key(|&(lifespan, _)| std::cmp::Reverse(lifespan));
        let found: BTreeMap<_, _> = report.objects.into_iter().map(|it| (it.apgcode, (it.count, it.samples))).collect();
        prop_assert_eq!(found, expected);
        prop_assert_eq!(report.longest_lived.into_iter().map(|it| (it.lifespan, it.soup)).collect::<Vec<_>>(), &lifespans[..10]);
    }
}

#[test]
fn a_soup_is_the_hash_of_its_name_with_the_highest_bit_on_the_left() {
    // The SHA-256 of "1" begins with 6b86 b273.
    let rows: Vec<_> =
        "C1/1".parse::<SoupName>().unwrap().cells().take_while(|&(_, y)| y < 2).collect();
    assert_eq!(rows.iter().map(|(x, y)| 1_u32 << (31 - 16 * y - x)).sum::<u32>(), 0x6b86_b273);
}

#[test]
fn each_symmetry_has_its_order_and_its_size() {
    for (symmetry, name) in Symmetry::ALL {
        let cells: Cells =
            format!("{symmetry}/k_test1").parse::<SoupName>().unwrap().cells().collect();
        let normalised = |orientation: Orientation| -> Cells {
            let turned: Vec<_> = cells.iter().map(|&(x, y)| orientation.apply(x, y)).collect();
            let (left, top) =
                turned.iter().fold((99, 99), |(left, top), &(x, y)| (x.min(left), y.min(top)));
            turned.into_iter().map(|(x, y)| (x - left, y - top)).collect()
        };
        let own = normalised(Orientation::Identity);
        assert_eq!(
            Orientation::ALL.into_iter().filter(|&it| normalised(it) == own).count().to_string(),
            name[1..2],
            "{name}"
        );
        let height = own.iter().map(|(_, y)| y + 1).max().unwrap();
        assert_eq!(
            height,
            if ["C1", "D2_x"].contains(&name) {
                16
            } else if name.ends_with('4') || name == "D2_+2" {
                32
            } else {
                31
            },
            "{name}"
        );
    }
}

#[test]
fn threads_ranges_and_interruptions_change_no_result() {
    let whole = life(0..300).report();
    let options = Options::new().executor(Threads::on_demand(3.try_into().unwrap()));
    let mut stopped = Search::new("k_test", Symmetry::C1, Rule::LIFE, &options).unwrap();
    stopped.run(0..300, &|_| ControlFlow::Break(())).unwrap();
    assert!((1..300).contains(&stopped.missing(0..300)));
    stopped.run(0..300, &|_| ControlFlow::Continue(())).unwrap();
    assert_eq!(stopped.report(), whole);

    let mut merged = life(120..300);
    let stored = serde_json::to_string(&life(0..120).report()).unwrap();
    merged.merge(&serde_json::from_str(&stored).unwrap()).unwrap();
    assert_eq!(merged.report(), whole);
}

#[test]
fn a_report_of_other_or_the_same_soups_is_refused() {
    let (mut own, other) =
        (life(5..10), search("k_test", Symmetry::C2_1, Rule::LIFE, 0..1, &Options::new()));
    let before = own.report();
    assert!(matches!(own.merge(&other.report()), Err(Error::OtherSearch { what: "symmetry", .. })));
    assert_eq!(own.merge(&life(0..7).report()), Err(Error::CountedTwice(5..7)));
    let damages: [fn(&mut Report); 3] =
        [|it| it.version = 2, |it| it.soups = 9, |it| it.objects[0].samples.push("x".into())];
    for damage in damages {
        let mut report = life(0..2).report();
        damage(&mut report);
        assert!(matches!(own.merge(&report), Err(Error::BadReport(_))));
    }
    assert_eq!(own.report(), before);
}

#[test]
fn a_rule_that_explodes_is_reported() {
    let report =
        search("k_test", Symmetry::C1, "Seeds".parse().unwrap(), 0..2, &Options::new()).report();
    assert_eq!(
        report.unsettled.iter().map(|it| (it.kind, it.count)).collect::<Vec<_>>(),
        [(Ending::Explodes, 2)]
    );
    assert!(report.objects.is_empty() && report.soups == 2);
}

#[test]
fn a_replicator_is_reported() {
    let rule = "HighLife".parse().unwrap();
    let report = search("k_d", Symmetry::C1, rule, 1070..1073, &Options::new()).report();
    let [unsettled] = &report.unsettled[..] else { panic!("{:?}", report.unsettled) };
    assert_eq!(unsettled.kind, Ending::Replicates);
    assert_eq!(unsettled.samples, ["C1/k_d1071"]);
}
