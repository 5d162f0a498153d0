//! The `grundy` binary. The command line lives in the library, where it can share private code.

fn main() -> std::process::ExitCode {
    grundy::cli::main()
}
