//! A gate's truth table as an expression. WGSL has no gate of three inputs; a compiler for a card that
//! has one finds it again in the expression.

use std::sync::LazyLock;

/// The shortest expression in `A`, `B` and `C` for each table. A complement counts half, since many
/// cards have it for nothing.
static FORMULAS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let leaves = [(0xf0_u8, "A"), (0xcc, "B"), (0xaa, "C"), (0, "0u"), (0xff, "0xffffffffu")];
    let mut formulas = vec![String::new(); 256];
    leaves.iter().for_each(|&(table, text)| formulas[usize::from(table)] = text.into());
    // The tables that cost 0, 1, 2 and so on.
    let mut by_cost = vec![leaves.map(|(table, _)| table).to_vec()];
    while formulas.iter().any(String::is_empty) {
        let (cost, mut found) = (by_cost.len(), Vec::new());
        let mut offer = |table: u8, text: &dyn Fn(&[String]) -> String| {
            if formulas[usize::from(table)].is_empty() {
                formulas[usize::from(table)] = text(&formulas);
                found.push(table);
            }
        };
        for (firsts, seconds) in by_cost.iter().zip(by_cost[..cost - 1].iter().rev()) {
            for (&a, &b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
                for (table, sign) in [(a & b, '&'), (a | b, '|'), (a ^ b, '^')] {
                    offer(table, &|known| {
                        format!("({} {sign} {})", known[usize::from(a)], known[usize::from(b)])
                    });
                }
            }
        }
        for &a in &by_cost[cost - 1] {
            offer(!a, &|known| format!("(~{})", known[usize::from(a)]));
        }
        by_cost.push(found);
    }
    formulas
});

/// Bit `4a + 2b + c` of the table, in inputs whose names have no capitals.
pub(super) fn expression(table: u8, [a, b, c]: [String; 3]) -> String {
    FORMULAS[usize::from(table)].replace('A', &a).replace('B', &b).replace('C', &c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(text: &mut std::str::Chars<'_>) -> u8 {
        match text.next().unwrap() {
            '(' if text.as_str().starts_with('~') => {
                text.next();
                (!evaluate(text), text.next()).0
            }
            '(' => {
                let (a, sign, _, b, _) =
                    (evaluate(text), text.nth(1), text.next(), evaluate(text), text.next());
                [('&', a & b), ('|', a | b), ('^', a ^ b)]
                    .into_iter()
                    .find(|it| Some(it.0) == sign)
                    .unwrap()
                    .1
            }
            input => [0xf0, 0xcc, 0xaa][usize::from(input as u8 - b'a')],
        }
    }

    #[test]
    fn every_expression_has_its_table() {
        for table in 1..255 {
            assert_eq!(
                evaluate(&mut expression(table, ["a", "b", "c"].map(Into::into)).chars()),
                table
            );
        }
    }
}
