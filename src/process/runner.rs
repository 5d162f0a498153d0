//! grundy's side of a run: it hands the streams to a supervisor, and collects the output.
//!
//! The input is a file, so it always ends. The outputs are pipes, so that a full disk or a reopened
//! `/dev/stdout` loses nothing.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bstr::ByteSlice;

use super::{ResourceLimits, RunError, RunFailure, RunReport, protocol, supervisor};
use crate::sys;

/// The bytes that are kept from each end of standard error: enough for a sanitizer's whole report.
const STDERR_END: usize = 32 << 10;
/// The most bytes of a sanitizer's line that are reported.
const LONGEST_REPORT: usize = 2000;
const SANITIZER_WORDS: [&str; 2] = [": runtime error: ", "Sanitizer: "];
/// The most to read from one pipe before looking at the other: all that a widened one holds.
const READ_SIZE: u64 = 1 << 20;
/// Output is collected this often. Waking for each line would slow a program that flushes each.
const READ_INTERVAL: Duration = Duration::from_millis(1);
/// A program that wrote this much in an interval might fill a pipe, so it is read without delay.
const FAST_OUTPUT: usize = 8 << 10;

/// The live supervisors, by process id.
static SUPERVISORS: Mutex<BTreeMap<u32, SupervisorHandle>> = Mutex::new(BTreeMap::new());

fn supervisors() -> MutexGuard<'static, BTreeMap<u32, SupervisorHandle>> {
    SUPERVISORS.lock().unwrap_or_else(PoisonError::into_inner)
}

struct SupervisorHandle {
    process: Child,
    socket: Arc<UnixStream>,
}

impl Drop for SupervisorHandle {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        // With `SIGCHLD` ignored this fails, but only once the process has ended.
        let _ = self.process.wait();
    }
}

/// Ends every run, and lets no runner start or finish: the process is about to die.
pub(crate) fn stop_all_before_exit() {
    let mut supervisors = supervisors();
    supervisors.clear();
    std::mem::forget(supervisors);
}

/// A program's standard input: a file that it can only read, and that has no name to leave behind.
pub(crate) struct InputFile {
    writer: File,
    reader: File,
}

impl InputFile {
    pub(crate) fn new() -> Result<InputFile, RunError> {
        let create = || {
            let file = tempfile::NamedTempFile::new()?;
            let reader = File::open(file.path())?;
            let writer = file.into_file();
            // Otherwise `/dev/stdin` could be opened for writing.
            writer.set_permissions(Permissions::from_mode(0o400))?;
            Ok(InputFile { writer, reader })
        };
        create().map_err(RunError::TemporaryFile)
    }

    pub(crate) fn replace(&mut self, mut text: impl Read) -> Result<(), RunError> {
        (self.writer.rewind())
            .and_then(|()| io::copy(&mut text, &mut self.writer))
            .and_then(|len| self.writer.set_len(len))
            .map_err(RunError::Copy)
    }

    pub(crate) fn writer(&mut self) -> &mut File {
        &mut self.writer
    }

    /// The read-only handle, rewound to the start.
    pub(crate) fn reader(&self) -> io::Result<&File> {
        (&self.reader).rewind()?;
        Ok(&self.reader)
    }
}

/// Runs one program, any number of times.
pub(crate) struct Runner {
    /// The program and its arguments. No shell sees them.
    pub(crate) command: Vec<OsString>,
    limits: ResourceLimits,
    supervisor: u32,
    socket: Arc<UnixStream>,
}

impl Drop for Runner {
    fn drop(&mut self) {
        supervisors().remove(&self.supervisor);
    }
}

impl Runner {
    /// A runner whose program gets this process's environment, and `variables` on top of that.
    pub(crate) fn new(
        command: Vec<OsString>,
        limits: ResourceLimits,
        variables: &[(&str, &str)],
    ) -> Result<Runner, RunError> {
        let start = || {
            let mut supervisors = supervisors();
            let (socket, other_end) = UnixStream::pair()?;
            protocol::send_limits(&socket, limits)?;
            let process = Command::new(std::env::current_exe()?)
                .arg(supervisor::FLAG)
                .args(&command)
                .envs(variables.iter().copied())
                .stdin(OwnedFd::from(other_end))
                .stdout(Stdio::null())
                // It must outlive a signal to grundy's group, to clean up.
                .process_group(0)
                .spawn()?;
            let socket = Arc::new(socket);
            let runner = Runner {
                command,
                limits,
                supervisor: process.id(),
                socket: Arc::clone(&socket),
            };
            supervisors.insert(runner.supervisor, SupervisorHandle { process, socket });
            Ok(runner)
        };
        start().map_err(RunError::Supervisor)
    }

    /// Runs the program on all of `input`. It may write `output_limit` bytes to `output`; with no
    /// `output`, it writes to the null device.
    pub(crate) fn run(
        &mut self,
        input: &InputFile,
        mut output: Option<&mut dyn Write>,
        output_limit: u64,
    ) -> Result<RunReport, RunError> {
        let input = input.reader().map_err(RunError::TemporaryFile)?;
        let version = || {
            input
                .metadata()
                .map(|it| (it.len(), it.modified().ok()))
                .ok()
        };
        let old_version = version();
        let pipes = self.start(input.as_fd(), output.is_some());
        let [out_pipe, err_pipe] = pipes.map_err(RunError::Supervisor)?;
        let mut text = Vec::new();
        let mut stderr = Vec::new();
        let mut output_len = 0;
        let mut is_fast = false;
        let mut sanitizer_report = None;
        loop {
            let has_ended = self.pause(is_fast.then_some([&out_pipe, &err_pipe]))?;
            text.clear();
            let stderr_len = read_ready(&err_pipe, &mut stderr)?;
            is_fast = stderr_len + read_ready(&out_pipe, &mut text)? >= FAST_OUTPUT;
            if stderr_len > 0 && sanitizer_report.is_none() {
                sanitizer_report = sanitizer_line(&stderr);
            }
            if stderr.len() > 2 * STDERR_END {
                stderr.drain(STDERR_END..stderr.len() - STDERR_END);
            }
            if let Some(output) = &mut output
                && output_len <= output_limit
            {
                output.write_all(&text).map_err(RunError::TemporaryFile)?;
                output_len += text.len() as u64;
                if output_len > output_limit {
                    protocol::request_stop(&self.socket).map_err(RunError::Supervisor)?;
                }
            }
            if has_ended && (text.is_empty() || output_len > output_limit) {
                break;
            }
        }
        let program = self.command[0].clone();
        let run = match protocol::receive_response(&self.socket).map_err(RunError::Supervisor)? {
            // Only root can do this, by opening `/dev/stdin` again.
            Ok(_) if version() != old_version => return Err(RunError::Overwrote(program)),
            Ok(run) => run,
            Err(error) => return Err(RunError::Start { program, error }),
        };
        let failure = (output_len > output_limit)
            .then_some(RunFailure::Output(output_limit))
            .or(self.limits.exceeded_by(run.time, run.memory))
            .or((!run.status.success()).then_some(RunFailure::Crash(run.status)));
        Ok(RunReport {
            failure,
            stderr,
            sanitizer_report,
            ..run
        })
    }

    /// Returns the program's standard output and standard error.
    fn start(&self, input: BorrowedFd<'_>, keeps_output: bool) -> io::Result<[PipeReader; 2]> {
        let (stdout, stdout_writer) = pipe()?;
        let (stderr, stderr_writer) = pipe()?;
        let output: OwnedFd = if keeps_output {
            stdout_writer.into()
        } else {
            File::options().write(true).open("/dev/null")?.into()
        };
        protocol::request_run(&self.socket, [input, output.as_fd(), stderr_writer.as_fd()])?;
        Ok([stdout, stderr])
    }

    /// Waits for an interval, or until one of `pipes` can be read. Returns whether the run is over.
    fn pause(&self, pipes: Option<[&PipeReader; 2]>) -> Result<bool, RunError> {
        let socket = self.socket.as_fd();
        let [stdout, stderr] = pipes.map_or([socket; 2], |pipes| pipes.map(AsFd::as_fd));
        let ready = protocol::await_readable([socket, stdout, stderr], Some(READ_INTERVAL));
        Ok(ready.map_err(RunError::Supervisor)?[0])
    }
}

/// The first whole line that has the words of GCC's or Clang's sanitizers.
fn sanitizer_line(stderr: &[u8]) -> Option<Vec<u8>> {
    let at = SANITIZER_WORDS
        .iter()
        .filter_map(|words| stderr.find(words))
        .min()?;
    let start = stderr[..at].rfind_byte(b'\n').map_or(0, |end| end + 1);
    let end = at + stderr[at..].find_byte(b'\n')?;
    Some(stderr[start..end.min(start + LONGEST_REPORT)].to_vec())
}

/// A pipe whose reading end never blocks.
fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    sys::widen_pipe(&reader);
    rustix::io::ioctl_fionbio(&reader, true)?;
    Ok((reader, writer))
}

/// Appends what the pipe holds now, and returns its length.
fn read_ready(pipe: &PipeReader, text: &mut Vec<u8>) -> Result<usize, RunError> {
    let before = text.len();
    match pipe.take(READ_SIZE).read_to_end(text) {
        Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(RunError::Supervisor(error)),
        _ => Ok(text.len() - before),
    }
}
