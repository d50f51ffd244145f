//! `bitlife completions`.

use clap_complete::Shell;

use crate::messages::terminal;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  bitlife completions bash > ~/.local/share/bash-completion/completions/bitlife
  bitlife completions zsh > ~/.zfunc/_bitlife
  bitlife completions fish > ~/.config/fish/completions/bitlife.fish")]
pub(crate) struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub(crate) fn run(args: Args, mut command: clap::Command) -> anyhow::Result<()> {
    // The generator panics when a write fails, so it writes to a buffer and not to a pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "bitlife", &mut script);
    terminal::print(String::from_utf8(script)?.trim_end())
}
