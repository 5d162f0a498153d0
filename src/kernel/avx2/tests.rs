use super::*;

#[test]
fn pext_is_avoided_only_before_zen_3() {
    let [zen_2, zen_3, skylake] = [0x0083_0F10, 0x00A0_0F11, 0x0005_0654];
    assert!(!has_fast_pext(b"AuthenticAMD", zen_2) && has_fast_pext(b"AuthenticAMD", zen_3));
    assert!(has_fast_pext(b"GenuineIntel", skylake));
    // This needs no feature of the CPU.
    assert_eq!(
        Avx2 {
            has_fast_pext: false
        }
        .compress(0b1100_1010, 0b0110_0110),
        0b1001
    );
}
