//! Reading a rule's text, and saying what is wrong with it.

use super::counts::Neighbourhood;
use super::map::Order;
use super::notation::Notation;
use super::table::{CENTRE, Table};
use super::{hensel, larger_than_life, map, names};

/// Why a text is not a valid rule.
pub(super) struct ParseError {
    pub(super) reason: &'static str,
    /// The offending count, letter or length.
    pub(super) found: Option<String>,
}

impl ParseError {
    pub(super) fn new(reason: &'static str) -> Self {
        Self { reason, found: None }
    }

    fn with(reason: &'static str, found: impl ToString) -> Self {
        Self { reason, found: Some(found.to_string()) }
    }

    pub(super) fn too_many(around: Neighbourhood, count: u32) -> Self {
        let reason = match around {
            Neighbourhood::Moore => "a cell has at most 8 neighbours",
            Neighbourhood::Hexagonal => "a hexagonal cell (H) has at most 6 neighbours",
            Neighbourhood::VonNeumann => "a von Neumann cell (V) has at most 4 neighbours",
        };
        Self::with(reason, count)
    }
}

type Parsed = Result<(Table, Notation), ParseError>;

pub(super) fn parse(text: &str) -> Parsed {
    let text: String = text.split_whitespace().collect();
    let lower = text.to_ascii_lowercase();
    // Try the whole text before stripping a suffix, since a MAP may end in any letters.
    two_states(&text, Order::QuickLife).or_else(|error| {
        let base = ["history", "super"].into_iter().find_map(|suffix| lower.strip_suffix(suffix));
        match (base.filter(|base| !base.is_empty()), without_states(&text)) {
            (Some(base), _) => two_states(&text[..base.len()], Order::Reading),
            (_, Some((base, states))) => match (two_states(&base, Order::Reading), states) {
                (Err(_), _) => Err(error),
                (parsed, "2") => parsed,
                _ => Err(ParseError::new("Generations rules are supported only with two states")),
            },
            _ => Err(error),
        }
    })
}

fn two_states(text: &str, order: Order) -> Parsed {
    let lower = text.to_ascii_lowercase();
    if text.contains(':') {
        Err(ParseError::new("a grid suffix is not expected here"))
    } else if lower.starts_with("map") {
        read_map(&text["map".len()..], order)
    } else if let Some(number) = lower.strip_prefix('w').filter(|rest| is_number(rest)) {
        read_wolfram(number)
    } else if larger_than_life::is_notation(&lower) {
        larger_than_life::read(&lower).map(|table| (table, Notation::plainest(table)))
    } else {
        read_counts(&lower).or_else(|error| {
            names::look_up(text).map_or(Err(error), |rule| read_counts(&rule.to_ascii_lowercase()))
        })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits a rule in the notation of Generations, such as `B3/S23/C2`, `23/3/2H` or `g2b3s23`, into
/// the rule and the number of its states.
fn without_states(text: &str) -> Option<(String, &str)> {
    if let Some(rest) = text.strip_prefix(['g', 'G']) {
        let (states, rule) = rest.split_at(rest.find(['b', 'B'])?);
        return is_number(states).then(|| (rule.into(), states));
    }
    let (rule, last) = text.rsplit_once(['/', '_'])?;
    let last = last.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(last);
    let (states, shape) = last.split_at(last.trim_end_matches(['h', 'H', 'v', 'V']).len());
    // `B3/9` is a mistake in the survivals, and not B3 with nine states.
    let has_both_halves = rule.contains(['/', '_']) || rule.to_ascii_lowercase().starts_with("map");
    (is_number(states) && has_both_halves).then(|| (format!("{rule}{shape}"), states))
}

fn read_map(text: &str, order: Order) -> Parsed {
    let text = text.strip_suffix("==").unwrap_or(text);
    let length = text.chars().count();
    let around = map::neighbourhood(length)
        .ok_or(ParseError::with("a MAP needs 86, 22 or 6 characters of base64", length))?;
    map::decode(text, around, order)
        .map(|table| (table, Notation::Map(around)))
        .ok_or(ParseError::new("a MAP is written in base64: letters, digits, + and /"))
}

/// A live cell stays, and the three cells above a dead one pick a bit of the number.
fn read_wolfram(number: &str) -> Parsed {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or(ParseError::new("a Wolfram rule is an even number from 0 to 254"))?;
    let table = Table::from_fn(|case| case & CENTRE != 0 || number >> (case >> 6) & 1 == 1);
    Ok((table, Notation::Wolfram(number)))
}

fn read_counts(text: &str) -> Parsed {
    let (around, body) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(body), _) => (Neighbourhood::Hexagonal, body),
        (_, Some(body)) => (Neighbourhood::VonNeumann, body),
        _ => (Neighbourhood::Moore, text),
    };
    let [birth, survival] = halves(body).ok_or_else(|| ParseError::new(why_no_counts(text)))?;
    let halves = [terms(birth, around)?, terms(survival, around)?];
    let table = Table::from_fn(|case| {
        let term = &halves[usize::from(case & CENTRE != 0)][around.count(case) as usize];
        term.is_some_and(|term| term.holds(hensel::letter(case)))
    });
    Ok((table, Notation::Counts(around)))
}

/// Splits a rule into its births and its survivals. If only one half has its B or S, the other half
/// is the other kind. If neither has, survival comes first.
fn halves(text: &str) -> Option<[&str; 2]> {
    fn labelled(half: &str) -> Option<(Option<u8>, &str)> {
        let rest = half.strip_prefix(['b', 's']);
        let terms = rest.unwrap_or(half);
        let is_part = |c: char| matches!(c, '0'..='9' | 'a' | 'c'..='r' | 't'..='z' | '-');
        let is_list =
            terms.chars().all(is_part) && terms.bytes().take(1).all(|c| c.is_ascii_digit());
        is_list.then_some((rest.and(half.bytes().next()), terms))
    }
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None => match text.rfind(['b', 's'])? {
            0 => (text, ""),
            // Golly reads `23B3` as B23/S, which nobody means.
            label => Some(text.split_at(label)).filter(|_| text.starts_with(['b', 's']))?,
        },
    };
    let ((label, first), (other_label, second)) = (labelled(first)?, labelled(second)?);
    match (label, other_label) {
        (Some(b'b'), None) | (Some(b'b') | None, Some(b's')) => Some([first, second]),
        (Some(b's') | None, Some(b'b') | None) => Some([second, first]),
        _ => None,
    }
}

/// The Hensel letters after a count. A count without letters is stored as "all except none".
#[derive(Clone, Copy)]
struct Term {
    /// A bit for each ASCII code.
    letters: u128,
    except: bool,
}

impl Term {
    fn holds(self, letter: u8) -> bool {
        (self.letters >> letter & 1 == 1) != self.except
    }
}

/// The term of each count in a half such as `2-a34q`.
fn terms(half: &str, around: Neighbourhood) -> Result<[Option<Term>; 9], ParseError> {
    let mut terms: [Option<Term>; 9] = [None; _];
    for text in half.as_bytes().chunk_by(|_, next| !next.is_ascii_digit()) {
        let (count, rest) = (u32::from(text[0] - b'0'), &text[1..]);
        if count > around.size() {
            return Err(ParseError::too_many(around, count));
        }
        if around != Neighbourhood::Moore && !rest.is_empty() {
            return Err(ParseError::new(
                "a hexagonal or von Neumann rule has counts, but no letters",
            ));
        }
        let (except, letters) =
            rest.strip_prefix(b"-").map_or((rest.is_empty(), rest), |l| (true, l));
        let term = terms[count as usize].get_or_insert(Term { letters: 0, except });
        if term.except != except {
            return Err(ParseError::new(
                "a count comes twice, and only once with a list of its letters",
            ));
        }
        if letters.contains(&b'-') {
            return Err(ParseError::new("a minus sign comes once, straight after its count"));
        }
        for &letter in letters {
            if !hensel::arrangements(count).any(|(known, _)| known == letter) {
                let found = format!("{count}{}", char::from(letter));
                return Err(ParseError::with(hensel::letters_in_words(count), found));
            }
            term.letters |= 1 << letter;
        }
    }
    Ok(terms)
}

fn why_no_counts(text: &str) -> &'static str {
    if text.is_empty() {
        "it is empty; write a rule such as B3/S23"
    } else if text.contains('/') || text.starts_with(|c: char| c.is_ascii_digit()) {
        "it is not a two-state rule such as B3/S23 or B2-a/S12"
    } else {
        "the name is unknown; spell the rule out, such as B3/S23 (rule tables are not supported)"
    }
}
