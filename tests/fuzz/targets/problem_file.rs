#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| grundy::probe::invariants::problem_file(data));
