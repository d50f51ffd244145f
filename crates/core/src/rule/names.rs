//! The names of well-known rules.

use super::Rule;

/// Each rule with its names.
const NAMES: &[(&str, &[&str])] = &[
    ("B3/S23", &["Life", "Conway", "Conway's Life", "Game of Life", "Conway's Game of Life"]),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34 Life", "3-4 Life"]),
    ("B357/S1358", &["Amoeba"]),
    ("B4678/S35678", &["Anneal", "Vote 4/5"]),
    ("B0123478/S01234678", &["AntiLife"]),
    ("B345/S4567", &["Assimilation"]),
    ("B34/S456", &["Bacteria"]),
    ("B378/S235678", &["Coagulations"]),
    ("B3/S45678", &["Coral"]),
    ("B3678/S34678", &["Day and Night", "Day & Night", "DayNight"]),
    ("B35678/S5678", &["Diamoeba"]),
    ("B3/S023", &["DotLife"]),
    ("B367/S23", &["DrighLife"]),
    ("B37/S23", &["DryLife"]),
    ("B3/S238", &["EightLife", "Pulsar Life"]),
    ("B3/S12", &["Flock"]),
    ("B1357/S02468", &["Fredkin"]),
    ("B3457/S4568", &["Gems"]),
    ("B3578/S24678", &["Geology"]),
    ("B1/S1", &["Gnarl"]),
    ("B2in3/S123a", &["Goat Flock"]),
    ("B35/S23", &["Grounded Life"]),
    ("B1/S012345678", &["H-Trees"]),
    ("B36/S12", &["HighFlock"]),
    ("B36/S23", &["HighLife"]),
    ("B35678/S4678", &["Holstein"]),
    ("B38/S238", &["HoneyLife"]),
    ("B25678/S5678", &["Iceballs"]),
    ("B36/S238", &["IronLife"]),
    ("B2-a/S12", &["Just Friends"]),
    ("B36/S234578", &["Land Rush"]),
    ("B2n3/S23-q", &["LeapLife"]),
    ("B3/S012345678", &["Life without Death", "Flakes"]),
    ("B2/S0", &["Live Free or Die"]),
    ("B345/S5", &["Long Life"]),
    ("B368/S238", &["LowDeath"]),
    ("B3/S13", &["LowLife"]),
    ("B3/S12345", &["Maze"]),
    ("B37/S12345", &["Maze with Mice"]),
    ("B3/S1234", &["Mazectric"]),
    ("B37/S1234", &["Mazectric with Mice"]),
    ("B368/S245", &["Morley", "Move"]),
    ("B38/S23", &["Pedestrian Life"]),
    ("B357/S238", &["Pseudo Life"]),
    ("B1357/S1357", &["Replicator"]),
    ("B2i34c/S2-i3", &["Salad"]),
    ("B2/S", &["Seeds"]),
    ("B234/S", &["Serviettes", "Persian Rug"]),
    ("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", &["Snowflakes"]),
    ("B3678/S235678", &["Stains"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B5678/S45678", &["Vote"]),
    ("B45678/S2345", &["Walled Cities"]),
];

impl Rule {
    /// The usual name of each well-known rule, with its notation. Both parse as that rule.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        NAMES.iter().map(|&(notation, names)| (names[0], notation))
    }
}

/// The rule of this name.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let wanted = normalise(name);
    let has_name = |names: &[&str]| names.iter().any(|known| normalise(known) == wanted);
    NAMES.iter().find(|(_, names)| has_name(names)).map(|&(rule, _)| rule)
}

/// Normalises a name: drops case, spaces, apostrophes, and a `-` or `_` that joins two words. Any
/// other punctuation stays, so `Conway--` is not `Conway`.
fn normalise(name: &str) -> String {
    let name = name.to_lowercase().replace([' ', '\'', '’'], "");
    let words: Vec<_> = name.split(['-', '_']).collect();
    if words.contains(&"") { name } else { words.concat() }
}
