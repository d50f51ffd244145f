//! The named patterns and rules, and what is on the board.

use bitlife_census::{Counted, Until};
use bitlife_core::{Options, Rect, Rule};
use bitlife_io::picture::Theme;
use bitlife_io::{Format, Reader};
use bitlife_run::objects::{FateKeys, IdentityKeys, patterns};
use bitlife_run::{Controller, Input, Start};
use serde_json::{Value, json};

use super::Reply;
use super::commands::{Unit, Work};
use crate::error::Result;
use crate::protocol::request::When;
use crate::protocol::text::{Point, Text};

/// A census lists this many kinds, and has pictures of those with up to this many cells.
const MOST_KINDS: usize = 2000;
const MOST_PICTURED_CELLS: usize = 1000;

pub(super) fn library() -> Result<Reply> {
    let mut listed = Vec::new();
    for (input, name, behaviour) in
        patterns().into_iter().filter_map(|(name, it)| Some((Input::named(name)?, name, it)))
    {
        let (universe, _) = Start::file(input, Reader::new()).load_with(&Options::new())?;
        listed.push(json!({ "name": name, "behaviour": behaviour, "cells": universe.live_cells().collect::<Vec<_>>() }));
    }
    let rules: Vec<_> =
        Rule::names().map(|(name, rule)| json!({ "name": name, "rule": rule })).collect();
    let formats: Vec<_> = Format::ALL.iter().map(Text).collect();
    let colors = |theme: Theme| (0..=u8::MAX).map(|shade| theme.color(shade)).collect::<Vec<_>>();
    let palettes = json!({ "dark": colors(Theme::Dark), "light": colors(Theme::Light) });
    Ok(json!({ "patterns": listed, "rules": rules, "formats": formats, "palettes": palettes })
        .into())
}

pub(super) fn identify(
    controller: &mut Controller,
    part: Option<Rect>,
    work: &Work<'_>,
) -> Result<Reply> {
    Ok(json!(IdentityKeys::from(controller.identify(part, &|| work.is_stopped())?)).into())
}

pub(super) fn census(controller: &mut Controller, when: When, work: &Work<'_>) -> Result<Reply> {
    let (reached, stopped) =
        (&|generation| work.report(generation, Unit::Generations), &|| work.is_stopped());
    let (census, fate) = match when {
        When::Now => (controller.census(stopped)?, None),
        When::Stable => controller
            .settled_census(reached, stopped)
            .map(|(census, fate)| (census, Some(fate)))?,
    };
    let rest = &census.unclassified;
    Ok(json!({
        "generation": Text(controller.universe().generation()),
        "fate": FateKeys::new(Until::Stable, fate),
        "total": census.total(),
        "kinds": census.objects.len(),
        "objects": census.objects.iter().take(MOST_KINDS).map(row).collect::<Vec<_>>(),
        "unclassified": { "count": rest.count, "cells": rest.cells, "example": rest.example.map(Point::from) },
    })
    .into())
}

fn row(Counted { object, count, example, positions, .. }: &Counted) -> Value {
    let places = if positions.is_empty() { std::slice::from_ref(example) } else { positions };
    json!({
        "apgcode": object.apgcode,
        "name": object.name,
        "count": count,
        "cells": if object.cells.len() <= MOST_PICTURED_CELLS { &object.cells[..] } else { &[] },
        "places": places.iter().copied().map(Point::from).collect::<Vec<_>>(),
    })
}
