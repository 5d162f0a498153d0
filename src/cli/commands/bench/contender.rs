//! The programs that `bench` times.

use std::fs::File;
use std::io::Seek;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::READ_ONLY;
use crate::cli::options::{self, KERNEL_VARIABLE};
use crate::judge::check::check;
use crate::judge::process::{self, Allowance, Run};
use crate::judge::stress::Failure;
use crate::text::{plural, quote};
use crate::{Kernel, Solver};

pub(super) struct Contender {
    pub(super) name: String,
    command: Command,
    gives_answers: bool,
}

impl Contender {
    /// Only reading, then each kernel on one thread, then all threads.
    pub(super) fn own(problem: &[String], threads: usize) -> Result<Vec<Contender>> {
        let program = std::env::current_exe().context("cannot find this program's own file")?;
        let solving = |kernel: Kernel, threads: usize| {
            let mut command = Command::new(&program);
            command
                .arg("solve")
                .args(problem)
                .args(["-q", "-j", &threads.to_string()])
                .env(KERNEL_VARIABLE, kernel.to_string());
            Contender {
                name: format!("{kernel}, {}", plural(threads as u64, "thread")),
                command,
                gives_answers: true,
            }
        };
        let mut reading = Contender {
            name: "read only".to_owned(),
            command: Command::new(&program),
            gives_answers: false,
        };
        reading.command.arg(READ_ONLY);
        let mut contenders = vec![reading];
        contenders.extend(Kernel::available().map(|kernel| solving(kernel, 1)));
        if threads > 1 {
            contenders.push(solving(options::kernel()?, threads));
        }
        Ok(contenders)
    }

    pub(super) fn rival(line: &str) -> Result<Contender> {
        let words = shlex::split(line).unwrap_or_default();
        let [program, arguments @ ..] = &words[..] else {
            bail!(
                "--vs {} is empty, or has an unclosed quote",
                quote(line.as_bytes())
            );
        };
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(Contender {
            name: line.to_owned(),
            command,
            gives_answers: true,
        })
    }

    pub(super) fn run(
        &mut self,
        input: &File,
        output: Option<&File>,
        allowance: Allowance,
    ) -> Result<Run> {
        let run = process::run(&mut self.command, input, output, allowance);
        run.with_context(|| format!("cannot run {:?}", self.command.get_program()))
    }

    /// Runs once, and says what is wrong with the answers.
    pub(super) fn fault(
        &mut self,
        solver: &Solver,
        mut input: &File,
        allowance: Allowance,
    ) -> Result<Option<Failure>> {
        let output = tempfile::tempfile().context("cannot create a temporary file")?;
        let mishap = self.run(input, Some(&output), allowance)?.mishap;
        let mut failure = mishap.map(Failure::Mishap);
        if failure.is_none() && self.gives_answers {
            input.rewind()?;
            failure = check(solver, input, &output, None, false)?
                .rejection
                .map(Failure::Rejected);
        }
        // The command still holds the file open.
        output.set_len(0)?;
        Ok(failure)
    }
}
