//! The common names of objects in Conway's Life. They follow the LifeWiki.

use bitlife_core::Rule;

/// Each name with its object's apgcode. A name is in lower case, with hyphens.
pub const NAMED_OBJECTS: &[(&str, &str)] = &[("block", "xs4_33")];

pub(crate) fn of(apgcode: &str, rule: Rule) -> Option<&'static str> {
    let named =
        NAMED_OBJECTS.iter().filter(|_| rule == Rule::LIFE).find(|(_, code)| *code == apgcode);
    named.map(|&(name, _)| name)
}
