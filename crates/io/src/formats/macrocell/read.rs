//! The lines of a macrocell file.

use crate::error::{Error, Result};
use crate::parse::input::Input;
use crate::parse::node_list::{LEAF, NodeList};
use crate::parse::notes::MarkedLine;
use crate::parse::parser::Parser;
use crate::parse::states::States;

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    parser.top_marked_lines()?.iter().try_for_each(|marked| apply_marked_line(parser, marked))?;
    if !parser.input.peek_up_to(4).eq_ignore_ascii_case(b"[M2]") {
        return Err(parser.input.unexpected("[M2]"));
    }
    parser.input.take_line()?;
    let mut tree = NodeList::new(parser.canvas.memory_limit());
    while parser.next_data(apply_marked_line)? {
        let location = parser.input.location();
        let added = match parser.input.peek() {
            Some(b'.' | b'*' | b'$') => {
                read_leaf(&mut parser.input).and_then(|cells| tree.add_leaf(LEAF, cells))
            }
            _ => read_node(&mut parser.input, &mut tree, parser.canvas.declared.states),
        };
        added.map_err(|error| error.at(location))?;
        parser.input.skip_blanks();
        if !parser.input.at_line_end() {
            return Err(parser.input.unexpected("the end of the node's line"));
        }
    }
    tree.draw(&mut parser.canvas)
}

fn apply_marked_line(parser: &mut Parser<'_>, marked: &MarkedLine) -> Result<()> {
    let taken = match (marked.rule(), marked.tag()) {
        (Some(rule), _) => parser.canvas.set_rule(rule),
        (_, Some(('G' | 'g', generation))) => parser.canvas.declared.set_generation(generation),
        _ if marked.text.starts_with("FRAMES ") => {
            Err(Error::malformed("this is a timeline of many generations; save one from Golly"))
        }
        _ => {
            parser.keep_golly_comment(marked);
            Ok(())
        }
    };
    taken.map_err(|error| error.at(marked.location))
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

fn read_node(input: &mut Input<'_>, tree: &mut NodeList, states: States) -> Result<()> {
    let level: u64 = input.integer("a leaf or a node's level")?;
    let mut children = [0; 4];
    for child in &mut children {
        input.skip_blanks();
        *child = input.integer("the number of a node")?;
    }
    match level {
        0 => Err(Error::malformed("a node has level 0")),
        1 => {
            // Golly's multi-state algorithms write 2 × 2 leaves, even when the rule has two states.
            let mut cells = 0;
            for (state, bit) in children.into_iter().zip([0, 1, 8, 9]) {
                cells |= u64::from(states.is_alive(state)?) << bit;
            }
            tree.add_leaf(1, cells)
        }
        _ => tree.add_branch(level, children),
    }
}
