//! `grundy completions` and `grundy man`: the command line, described for other programs.

use anyhow::Result;
use clap_mangen::Man as Page;

use super::Status;
use crate::cli::output::print;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy completions bash > grundy.bash")]
pub(in crate::cli) struct Completions {
    /// The shell to write for
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, mut command: clap::Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "grundy", &mut script);
        print(script).map(|()| Status::SUCCESS)
    }
}

/// Print the manual page, in roff
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy man > grundy.1")]
pub(in crate::cli) struct Man {}

impl Man {
    /// One page for all subcommands, so that one file is all there is to install.
    pub(super) fn run(self, command: clap::Command) -> Result<Status> {
        let mut command = command.disable_help_subcommand(true);
        command.build();
        let mut text = Vec::new();
        let page = Page::new(command.clone());
        page.render_title(&mut text)?;
        page.render_name_section(&mut text)?;
        page.render_synopsis_section(&mut text)?;
        write_verbatim(
            &mut text,
            "DESCRIPTION",
            &command.render_long_help().to_string(),
        );
        for subcommand in command
            .get_subcommands_mut()
            .filter(|subcommand| !subcommand.is_hide_set())
        {
            let heading = format!("GRUNDY {}", subcommand.get_name().to_uppercase());
            write_verbatim(
                &mut text,
                &heading,
                &subcommand
                    .clone()
                    .term_width(72)
                    .render_long_help()
                    .to_string(),
            );
        }
        print(text).map(|()| Status::SUCCESS)
    }
}

fn write_verbatim(text: &mut Vec<u8>, heading: &str, help: &str) {
    let mut section = clap_mangen::roff::Roff::new();
    section.control("SH", [heading]).control("nf", []);
    for line in help.lines() {
        section.text([clap_mangen::roff::roman(line)]);
    }
    text.extend(section.control("fi", []).render().bytes());
}
