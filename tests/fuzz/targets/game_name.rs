#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| grundy::probe::invariants::game_name(data));
