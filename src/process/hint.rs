//! What the user most likely meant, when a program cannot be started.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::text::Escaped;

const COMPILED: [&str; 11] = [
    "c", "cc", "cpp", "cs", "cxx", "go", "hs", "java", "kt", "pas", "rs",
];
const INTERPRETERS: [(&str, &str); 7] = [
    ("jar", "java -jar"),
    ("js", "node"),
    ("lua", "lua"),
    ("pl", "perl"),
    ("py", "python3"),
    ("rb", "ruby"),
    ("sh", "sh"),
];

/// The text to put after the system's error; empty if there is nothing to add.
pub(super) fn after(program: &OsStr, error: &io::Error) -> String {
    hint(Path::new(program), error).map_or_else(String::new, |hint| format!("; {hint}"))
}

fn hint(path: &Path, error: &io::Error) -> Option<String> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let name = Escaped(bytes);
    if !path.is_file() {
        let has_arguments = error.kind() == ErrorKind::NotFound && bytes.contains(&b' ');
        return has_arguments.then(|| format!("no shell splits it, so drop the quotes: {name}"));
    }
    let extension = path.extension().unwrap_or_default();
    let interpreter = INTERPRETERS.iter().find(|(known, _)| extension == *known);
    if COMPILED.iter().any(|known| extension == *known) {
        return Some("it is source code, so compile it and name the result".to_owned());
    }
    if let Some((_, interpreter)) = interpreter {
        return Some(format!("name the interpreter: {interpreter} {name}"));
    }
    match error.kind() {
        ErrorKind::NotFound if !bytes.contains(&b'/') => {
            Some(format!("for the file in this folder, write ./{name}"))
        }
        ErrorKind::NotFound => {
            Some("its interpreter is missing, or its #! line ends in CRLF".to_owned())
        }
        ErrorKind::PermissionDenied => Some(format!("try chmod +x {name}")),
        _ if error.raw_os_error() == Some(libc::ENOEXEC) => {
            Some("if it is a script, name the interpreter or add a #! line".to_owned())
        }
        _ => None,
    }
}
