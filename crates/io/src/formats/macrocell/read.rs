//! The lines of a macrocell file.

use crate::error::{Error, Result};
use crate::parse::input::Input;
use crate::parse::notes::Remark;
use crate::parse::outline::{LEAF, Outline};
use crate::parse::parser::Parse;
use crate::parse::states::States;

pub(crate) fn read(parse: &mut Parse<'_>) -> Result<()> {
    parse.top_remarks()?.iter().try_for_each(|remark| take_remark(parse, remark))?;
    if !parse.input.window(4).eq_ignore_ascii_case(b"[M2]") {
        return Err(parse.input.unexpected("[M2]"));
    }
    parse.input.take_line()?;
    let mut tree = Outline::new(parse.canvas.memory_limit());
    while parse.next_data(take_remark)? {
        let location = parse.input.location();
        let added = match parse.input.peek() {
            Some(b'.' | b'*' | b'$') => {
                read_leaf(&mut parse.input).and_then(|cells| tree.add_leaf(LEAF, cells))
            }
            _ => read_node(&mut parse.input, &mut tree, parse.canvas.declared.states),
        };
        added.map_err(|error| error.at(location))?;
        parse.input.skip_blanks();
        if !parse.input.at_line_end() {
            return Err(parse.input.unexpected("the end of the node's line"));
        }
    }
    tree.draw(&mut parse.canvas)
}

fn take_remark(parse: &mut Parse<'_>, remark: &Remark) -> Result<()> {
    let taken = match (remark.rule(), remark.tag()) {
        (Some(rule), _) => parse.canvas.set_rule(rule),
        (_, Some(('G' | 'g', generation))) => parse.canvas.declared.set_generation(generation),
        _ if remark.text.starts_with("FRAMES ") => {
            Err(Error::malformed("this is a timeline of many generations; save one from Golly"))
        }
        _ => {
            parse.keep_remark(remark);
            Ok(())
        }
    };
    taken.map_err(|error| error.at(remark.location))
}

fn read_leaf(input: &mut Input<'_>) -> Result<u64> {
    let (mut cells, mut x, mut y) = (0, 0_u64, 0_u64);
    loop {
        match input.peek() {
            Some(b'$') => (x, y) = (0, y + 1),
            Some(b'.' | b'*') if x >= 8 || y >= 8 => {
                return Err(Error::malformed("a leaf is larger than 8 x 8").at(input.location()));
            }
            Some(cell @ (b'.' | b'*')) => {
                cells |= u64::from(cell == b'*') << (8 * y + x);
                x += 1;
            }
            _ => return Ok(cells),
        }
        input.consume(1);
    }
}

fn read_node(input: &mut Input<'_>, tree: &mut Outline, states: States) -> Result<()> {
    let level: u64 = input.integer("a leaf or a node's level")?;
    let mut children = [0; 4];
    for child in &mut children {
        input.skip_blanks();
        *child = input.integer("the number of a node")?;
    }
    match level {
        0 => Err(Error::malformed("a node has level 0")),
        1 => {
            // Golly's algorithms for many states write 2 x 2 leaves, even for two.
            let mut cells = 0;
            for (state, bit) in children.into_iter().zip([0, 1, 8, 9]) {
                cells |= u64::from(states.is_alive(state)?) << bit;
            }
            tree.add_leaf(1, cells)
        }
        _ => tree.add_branch(level, children),
    }
}
