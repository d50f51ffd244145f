//! The names of well-known rules.

/// Names, in lower case and without spaces or punctuation, with their rules.
const NAMES: [(&str, &str); 25] = [
    ("life", "b3/s23"),
    ("conway", "b3/s23"),
    ("conwayslife", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("dayandnight", "b3678/s34678"),
    ("daynight", "b3678/s34678"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("34life", "b34/s34"),
    ("diamoeba", "b35678/s5678"),
    ("2x2", "b36/s125"),
    ("morley", "b368/s245"),
    ("move", "b368/s245"),
    ("anneal", "b4678/s35678"),
    ("replicator", "b1357/s1357"),
    ("fredkin", "b1357/s02468"),
    ("maze", "b3/s12345"),
    ("mazectric", "b3/s1234"),
    ("coral", "b3/s45678"),
    ("drylife", "b37/s23"),
    ("amoeba", "b357/s1358"),
    ("gnarl", "b1/s1"),
    ("tlife", "b3/s2-i34q"),
    ("justfriends", "b2-a/s12"),
    ("snowflakes", "b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e"),
];

/// The rule that a name in lower case and without spaces stands for.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let name = name.replace(['&', '-', '_', '\''], "");
    NAMES.iter().find(|named| named.0 == name).map(|named| named.1)
}
