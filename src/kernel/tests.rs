use super::*;
use crate::random::Random;

/// Compares each operation but `convert`, which the scanner's tests cover, with its definition.
struct Compare;

impl Task for Compare {
    type Output = ();

    fn run(self, lanes: impl Lanes) {
        fn mask<T: Copy>(items: &[T; 64], test: impl Fn(T) -> bool) -> u64 {
            (0..64)
                .filter(|&at| test(items[at]))
                .map(|at| 1 << at)
                .sum()
        }
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let mut text: [u8; BLOCK + 1] =
                std::array::from_fn(|_| random.pick(b"09 \t\x0B\x0C\r\n\r\n"));
            text[random.within(0..=64) as usize] = random.next() as u8;
            let (before, block): (&Block, &Block) =
                (text.first_chunk().unwrap(), text.last_chunk().unwrap());
            let expected = Classes {
                digits: mask(block, |byte| byte.is_ascii_digit()),
                breaks: mask(block, |byte| byte == b'\r')
                    | mask(block, |byte| byte == b'\n') & !mask(before, |byte| byte == b'\r'),
                has_others: block
                    .iter()
                    .any(|byte| !b"0123456789 \t\n\x0B\x0C\r".contains(byte)),
            };
            assert_eq!(lanes.classify(block, before), expected);

            let numbers = std::array::from_fn(|_| {
                random.within(0..=3) << random.pick(&[0, 0, 7, 15, 16, 31, 32, 47, 62, 63])
            });
            assert_eq!(
                lanes.odd_and_nonzero(&numbers),
                (mask(&numbers, |n| n % 2 == 1), mask(&numbers, |n| n != 0))
            );

            let (selected, bits) = (random.next(), random.next());
            let kept = (0..64).filter(|at| selected >> at & 1 == 1).enumerate();
            assert_eq!(
                lanes.compress(bits, selected),
                kept.map(|(to, from)| (bits >> from & 1) << to).sum::<u64>()
            );
        }
    }
}

#[test]
fn every_kernel_matches_the_definitions() {
    Kernel::available().for_each(|kernel| kernel.run(Compare));
}

#[test]
fn kernels_are_found_by_name() {
    for kernel in Kernel::available() {
        assert_eq!(kernel.to_string().to_uppercase().parse(), Ok(kernel));
    }
    assert!(
        "mmx"
            .parse::<Kernel>()
            .unwrap_err()
            .to_string()
            .contains("portable")
    );
}

#[test]
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
fn arm_uses_neon() {
    assert_eq!(Kernel::default().name(), "neon");
}
