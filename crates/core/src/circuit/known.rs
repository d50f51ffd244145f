//! Well-known rules, each as a short formula over the signals of a [`Block`].

use super::{Block, Circuit, Compiled, RuleKernel, Triple};
use crate::rule::table::Table;
use crate::rule::{Counts, Neighbourhood};
use crate::simd::{Cpu, Vector};

macro_rules! known_rules {
    ($signals:pat in $($name:ident $birth:literal / $survival:literal => $next:expr;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Known {
            $($name),*
        }

        impl Known {
            pub(super) const ALL: &[(Self, Table)] = &[$(
                (Self::$name, Counts::from_digits($birth, $survival).table(Neighbourhood::Moore))
            ),*];

            pub(super) fn find(rule: Table) -> Option<Self> {
                Self::ALL.iter().find(|known| known.1 == rule).map(|known| known.0)
            }

            pub(super) fn call<K: RuleKernel>(self, cpu: Cpu, kernel: K) -> K::Output {
                match self {
                    $(Self::$name => cpu.call(Compiled(kernel, $name))),*
                }
            }
        }

        $(
            #[derive(Clone, Copy)]
            struct $name;

            impl Circuit for $name {
                #[inline(always)]
                fn pair<V: Vector>(&self, [a, b, c, d]: [Triple<V>; 4]) -> [V; 2] {
                    #[inline(always)]
                    #[allow(unused_variables, reason = "some rules need only some signals")]
                    fn next<V: Vector>($signals: Block<V>) -> V {
                        $next
                    }
                    [next(Block::new(a, b, c, b.cell)), next(Block::new(d, b, c, c.cell))]
                }
            }
        )*
    };
}

known_rules! {
    Block { cell, ones, two, also_two, four } in
    HighLife "36" / "23" =>
        (ones ^ (four ^ (two & also_two))) & (two ^ (also_two ^ (cell & !ones)));
    DayAndNight "3678" / "34678" =>
        (cell & !four) ^ (((cell & !two) ^ (also_two & four)) | ((two ^ also_two) & (ones | (cell ^ four))));
    Seeds "2" / "" =>
        (two ^ also_two) & !(cell | (ones | four));
    LifeWithoutDeath "3" / "012345678" =>
        cell | (ones & ((two ^ also_two) & !four));
    ThreeFourLife "34" / "34" =>
        (four ^ (two | also_two)) & !(two ^ (also_two ^ (ones & !cell)));
    Diamoeba "35678" / "5678" =>
        (ones & (four & !cell)) ^ ((two | also_two) & (four ^ (ones & !cell)));
    TwoByTwo "36" / "125" =>
        (two ^ also_two) & (ones ^ (four | (cell & !ones)));
    Morley "368" / "245" =>
        ((two ^ also_two) | (cell ^ (two & !ones))) & !(ones ^ (four ^ (two | also_two)));
    Anneal "4678" / "35678" =>
        (four | (two & !ones)) & (also_two | (four ^ (ones & !two)));
    Replicator "1357" / "1357" =>
        cell ^ ones;
    Fredkin "1357" / "02468" =>
        ones;
    Maze "3" / "12345" =>
        (cell & ((two ^ also_two) | (two ^ four))) ^ (ones & ((two ^ also_two) & !(cell ^ four)));
    Mazectric "3" / "1234" =>
        (four ^ (two | also_two)) & (cell | (ones & (two ^ also_two)));
    Coral "3" / "45678" =>
        (cell & four) ^ ((cell ^ (two ^ also_two)) & (ones ^ ((cell & !two) | (ones & four))));
    Vote "5678" / "45678" =>
        (ones | (two | also_two)) & (four | (ones & (two & also_two)));
    DryLife "37" / "23" =>
        (ones ^ (cell & (four ^ (two & !ones)))) & !(ones ^ (two ^ also_two));
    PedestrianLife "38" / "23" =>
        (four ^ (ones | (cell ^ (four & !two)))) & !(ones ^ (two ^ also_two));
    Amoeba "357" / "1358" =>
        (two | (also_two | four)) & (ones ^ (cell & !(two & (also_two & four))));
    Gnarl "1" / "1" =>
        (ones ^ (two | also_two)) & ((cell ^ ones) & !(four | (two & also_two)));
    Serviettes "234" / "" =>
        (four ^ (two | also_two)) & !(cell | (ones & !(two ^ also_two)));
}
