//! The option `--pattern`, and the file that it stands in for.

use std::path::Path;

use bitlife_run::Input;

use crate::messages::exit::UsageError;

#[derive(Debug, Clone, clap::Args)]
pub(crate) struct PatternArgs {
    /// Use a name such as glider (see `bitlife patterns`), an apgcode, or a search's soup such as
    /// C1/k_test123
    #[arg(long, value_name = "NAME", value_parser = named, conflicts_with = "input_format")]
    pattern: Option<Input>,
}

impl PatternArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.pattern.is_some()
    }

    /// The named pattern, or else the file. A file that does not exist may be meant as a name.
    pub(crate) fn or_file(&self, file: Option<&Path>) -> anyhow::Result<Option<Input>> {
        let name = file
            .filter(|path| path.try_exists().is_ok_and(|exists| !exists))
            .and_then(Path::to_str);
        match (name.filter(|name| Input::named(name).is_some()), &self.pattern) {
            (_, Some(_)) if file.is_some() => {
                Err(UsageError("give a file or --pattern, not both".into()).into())
            }
            (Some(name), _) => anyhow::bail!(
                "{name}: no such file; for the pattern of that name, write --pattern {name}"
            ),
            _ => Ok(self.pattern.clone().or(file.map(Input::new))),
        }
    }
}

fn named(name: &str) -> Result<Input, &'static str> {
    Input::named(name)
        .ok_or("expected an apgcode, a soup such as C1/k_test123, or one of the names that `bitlife patterns` lists")
}
