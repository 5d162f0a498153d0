//! The check that tests and fuzzing share: every kernel scans as the plain scanner does.

use super::{Chunk, Tokens, Width, plain};
use crate::kernel::Kernel;

pub(crate) fn assert_kernels_agree(text: &[u8]) {
    let chunk = Chunk::of(text);
    let mut expected = Tokens::new();
    plain::scan(&chunk, text.len(), &mut expected);
    let visible = |tokens: &Tokens| {
        let numbers: Vec<_> = (0..tokens.len())
            .map(|at| (tokens.numbers.get(at), tokens.line_starts.get(at)))
            .collect();
        (
            numbers,
            tokens.end,
            tokens.bad_number,
            tokens.ctrl_z,
            tokens.is_ascii,
        )
    };
    let mut tokens = Tokens::new();
    let widths = |kernel| [Width::U8, Width::U64].map(|width| (kernel, width));
    for (kernel, width) in Kernel::available().flat_map(widths) {
        tokens.scan(kernel, &chunk, width);
        assert_eq!(
            visible(&tokens),
            visible(&expected),
            "{kernel} from {width:?} on \"{}\"",
            text.escape_ascii()
        );
    }
}
