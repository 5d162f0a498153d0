//! The check that tests and fuzzing share: every kernel scans as the plain scanner does.

use super::{Chunk, Tokens, plain};
use crate::kernel::Kernel;

pub(crate) fn assert_kernels_agree(text: &[u8]) {
    let chunk = Chunk::of(text);
    let mut expected = Tokens::new();
    plain::scan(&chunk, text.len(), &mut expected);
    let visible = |tokens: &Tokens| {
        let numbers: Vec<_> = (0..tokens.len())
            .map(|at| (tokens.numbers[at], tokens.line_starts.get(at)))
            .collect();
        (
            numbers,
            tokens.end,
            tokens.flaw,
            tokens.ctrl_z,
            tokens.is_ascii,
        )
    };
    for kernel in Kernel::available() {
        let mut tokens = Tokens::new();
        tokens.scan(kernel, &chunk);
        assert_eq!(
            visible(&tokens),
            visible(&expected),
            "{kernel} on \"{}\"",
            text.escape_ascii()
        );
    }
}
