//! grundy's side of a run: it hands the streams to a supervisor, and collects the output.
//!
//! The input is a file, so it always ends. The outputs are pipes, so that a full disk or a reopened
//! `/dev/stdout` loses nothing.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Seek, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;
use parking_lot::Mutex;
use tempfile::TempDir;

use super::protocol::{self, ResourceLimits, RunFailure, RunReport};
use super::supervisor;
use crate::sys;
use crate::text::Escaped;

const UNSUPERVISED: &str = "cannot supervise the program";
/// The number of bytes that are kept from each end of standard error: enough for a sanitizer's whole report.
const STDERR_END: usize = 32 << 10;
/// The maximum number of bytes of a sanitizer's line that are reported.
const LONGEST_REPORT: usize = 2000;
/// The text that marks a report from one of GCC's or Clang's sanitizers.
const SANITIZER_WORDS: [&str; 2] = [": runtime error: ", "Sanitizer: "];
/// The maximum number of bytes to read from one pipe before looking at the other. A widened pipe holds
/// this many.
const READ_SIZE: u64 = 1 << 20;
/// The time between two collections of output. Waking for each line would slow down a program that
/// flushes after every line.
const READ_INTERVAL: Duration = Duration::from_millis(1);
/// The number of bytes in one interval from which output is read without delay, as it might fill a pipe.
const FAST_OUTPUT: usize = 8 << 10;

/// The extensions of source code that must be compiled.
const COMPILED: [&str; 11] = [
    "c", "cc", "cpp", "cs", "cxx", "go", "hs", "java", "kt", "pas", "rs",
];
/// The command that runs a file, by its extension.
const INTERPRETERS: [(&str, &str); 7] = [
    ("jar", "java -jar"),
    ("js", "node"),
    ("lua", "lua"),
    ("pl", "perl"),
    ("py", "python3"),
    ("rb", "ruby"),
    ("sh", "sh"),
];

/// The live supervisors, by process id.
static SUPERVISORS: Mutex<BTreeMap<u32, SupervisorHandle>> = Mutex::new(BTreeMap::new());

/// A supervisor's process. Dropping the handle ends the process, and any run under it.
struct SupervisorHandle {
    process: Child,
    socket: Arc<UnixStream>,
    /// A folder of the program's files, which is removed after the program has ended.
    folder: Option<TempDir>,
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
    let mut supervisors = SUPERVISORS.lock();
    supervisors.clear();
    std::mem::forget(supervisors);
}

/// A program's standard input: a file that it can only read, and that has no name to leave behind.
pub(crate) struct InputFile {
    pub(crate) writer: File,
    reader: File,
}

impl InputFile {
    pub(crate) fn new() -> Result<InputFile> {
        let file = tempfile::NamedTempFile::new().context("cannot use a temporary file")?;
        let reader = File::open(file.path())?;
        let writer = file.into_file();
        // Otherwise `/dev/stdin` could be opened for writing.
        writer.set_permissions(Permissions::from_mode(0o400))?;
        Ok(InputFile { writer, reader })
    }

    /// An input that holds `text`.
    pub(crate) fn of(text: &[u8]) -> Result<InputFile> {
        let mut file = InputFile::new()?;
        file.replace(text).map(|()| file)
    }

    /// Replaces the file's contents with all of `text`.
    pub(crate) fn replace(&mut self, mut text: impl Read) -> Result<()> {
        (self.writer.rewind())
            .and_then(|()| io::copy(&mut text, &mut self.writer))
            .and_then(|len| self.writer.set_len(len))
            .context("cannot copy the input to a temporary file")
    }

    /// The read-only handle, rewound to the start.
    pub(crate) fn reader(&self) -> io::Result<&File> {
        (&self.reader).rewind()?;
        Ok(&self.reader)
    }
}

/// A program that can be run any number of times, under a supervisor of its own.
pub(crate) struct Runner {
    /// The program and its arguments. No shell sees them.
    pub(crate) command: Vec<OsString>,
    /// The limits of the next run.
    pub(crate) limits: ResourceLimits,
    supervisor: u32,
    socket: Arc<UnixStream>,
}

impl Drop for Runner {
    fn drop(&mut self) {
        SUPERVISORS.lock().remove(&self.supervisor);
    }
}

impl Runner {
    /// A runner whose program gets this process's environment, and `variables` on top of that.
    pub(crate) fn new(
        command: Vec<OsString>,
        limits: ResourceLimits,
        variables: &[(&str, &str)],
    ) -> Result<Runner> {
        let mut supervisors = SUPERVISORS.lock();
        let (socket, other_end) = UnixStream::pair()?;
        let process = Command::new(std::env::current_exe()?)
            .arg(supervisor::FLAG)
            .args(&command)
            .envs(variables.iter().copied())
            .stdin(OwnedFd::from(other_end))
            .stdout(Stdio::null())
            // It must outlive a signal to grundy's group, to clean up.
            .process_group(0)
            .spawn()
            .context(UNSUPERVISED)?;
        let socket = Arc::new(socket);
        let runner = Runner {
            command,
            limits,
            supervisor: process.id(),
            socket: Arc::clone(&socket),
        };
        let handle = SupervisorHandle {
            process,
            socket,
            folder: None,
        };
        supervisors.insert(runner.supervisor, handle);
        Ok(runner)
    }

    /// Keeps a temporary folder for as long as this runner lives. Even Ctrl-C then removes it.
    pub(crate) fn keep(&self, folder: TempDir) {
        if let Some(handle) = SUPERVISORS.lock().get_mut(&self.supervisor) {
            handle.folder = Some(folder);
        }
    }

    /// Runs the program on all of `input`. It may write `output_limit` bytes to `output`; with no
    /// `output`, it writes to the null device.
    pub(crate) fn run(
        &mut self,
        input: &InputFile,
        mut output: Option<&mut dyn Write>,
        output_limit: u64,
    ) -> Result<RunReport> {
        let input = input.reader()?;
        let version = || input.metadata().map(|it| (it.len(), it.modified().ok()));
        let old_version = version()?;
        let pipes = self.start(input.as_fd(), output.is_some());
        let [out_pipe, err_pipe] = pipes.context(UNSUPERVISED)?;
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
                (output.write_all(&text)).context("cannot keep the output in a temporary file")?;
                output_len += text.len() as u64;
                if output_len > output_limit {
                    protocol::request_stop(&self.socket).context(UNSUPERVISED)?;
                }
            }
            if has_ended && (text.is_empty() || output_len > output_limit) {
                break;
            }
        }
        let program = &self.command[0];
        let run = (protocol::receive_response(&self.socket).context(UNSUPERVISED)?)
            .map_err(|error| anyhow!("cannot run {program:?}: {error}{}", hint(program, &error)))?;
        // Only root can do this, by opening `/dev/stdin` again.
        ensure!(version()? == old_version, "{program:?} overwrote its input");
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

    /// Asks the supervisor for a run. Returns the pipes of the program's standard output and standard error.
    fn start(&self, input: BorrowedFd<'_>, keeps_output: bool) -> io::Result<[PipeReader; 2]> {
        let (stdout, stdout_writer) = pipe()?;
        let (stderr, stderr_writer) = pipe()?;
        let output: OwnedFd = if keeps_output {
            stdout_writer.into()
        } else {
            File::options().write(true).open("/dev/null")?.into()
        };
        let streams = [input, output.as_fd(), stderr_writer.as_fd()];
        protocol::request_run(&self.socket, streams, self.limits)?;
        Ok([stdout, stderr])
    }

    /// Waits for an interval, or until one of `pipes` can be read. Returns whether the run is over.
    fn pause(&self, pipes: Option<[&PipeReader; 2]>) -> io::Result<bool> {
        let socket = self.socket.as_fd();
        let [stdout, stderr] = pipes.map_or([socket; 2], |pipes| pipes.map(AsFd::as_fd));
        Ok(protocol::await_readable([socket, stdout, stderr], Some(READ_INTERVAL))?[0])
    }
}

/// The first whole line that has the words of GCC's or Clang's sanitizers.
fn sanitizer_line(stderr: &[u8]) -> Option<Vec<u8>> {
    let places = SANITIZER_WORDS.map(|words| stderr.find(words));
    let at = places.into_iter().flatten().min()?;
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
fn read_ready(pipe: &PipeReader, text: &mut Vec<u8>) -> io::Result<usize> {
    let before = text.len();
    match pipe.take(READ_SIZE).read_to_end(text) {
        Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
        _ => Ok(text.len() - before),
    }
}

/// Advice to add to the error for a program that cannot be started. It may be empty.
fn hint(program: &OsStr, error: &io::Error) -> String {
    let path = Path::new(program);
    let bytes = program.as_encoded_bytes();
    let name = Escaped(bytes);
    let extension = path.extension().unwrap_or_default();
    let interpreter = INTERPRETERS.iter().find(|(known, _)| extension == *known);
    match (error.kind(), interpreter) {
        (ErrorKind::NotFound, _) if !path.is_file() && bytes.contains(&b' ') => {
            format!("; no shell splits it, so drop the quotes: {name}")
        }
        _ if !path.is_file() => String::new(),
        _ if COMPILED.iter().any(|known| extension == *known) => {
            "; it is source code, so compile it and name the result".into()
        }
        _ if extension == "class" => "; name the class to Java, as in: java Main".into(),
        (_, Some((_, interpreter))) => format!("; name the interpreter: {interpreter} {name}"),
        (ErrorKind::NotFound, _) if !bytes.contains(&b'/') => {
            format!("; for the file in this folder, write ./{name}")
        }
        (ErrorKind::NotFound, _) => {
            "; its interpreter is missing, or its #! line ends in CRLF".into()
        }
        (ErrorKind::PermissionDenied, _) => format!("; try chmod +x {name}"),
        _ if error.raw_os_error() == Some(libc::ENOEXEC) => {
            "; if it is a script, name the interpreter or add a #! line".into()
        }
        _ => String::new(),
    }
}
