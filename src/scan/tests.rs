use super::*;
use crate::probe::invariants::scanner as assert_kernels_agree;
use crate::random::Random;

fn scan(text: &[u8]) -> (Chunk, Tokens) {
    let chunk = Chunk::of(text);
    let mut tokens = Tokens::new();
    tokens.scan(Kernel::default(), &chunk, Width::U64);
    (chunk, tokens)
}

#[test]
fn numbers_of_every_length_at_every_alignment() {
    let mut random = Random::new(1);
    for digits in 1..=20 {
        for offset in 0..=130 {
            let largest = 10u64
                .checked_pow(digits)
                .map_or(u64::MAX, |power| power - 1);
            let numbers = [
                random.within(10u64.pow(digits - 1)..=largest),
                7,
                largest,
                10u64.pow(digits - 1),
            ];
            let text = " ".repeat(offset) + &numbers.map(|number| number.to_string()).join(" ");
            let (_, tokens) = scan(text.as_bytes());
            assert_eq!(tokens.numbers.array::<u64>()[..tokens.len()], numbers);
            assert_kernels_agree(text.as_bytes());
        }
    }
}

#[test]
fn the_edge_of_64_bits_at_every_alignment() {
    let edge = u128::from(u64::MAX);
    for number in [
        edge - 1,
        edge,
        edge + 1,
        edge + (1 << 63),
        1845 * 10u128.pow(16),
        2 * edge + 2,
        10u128.pow(23),
        10u128.pow(24),
        10u128.pow(30),
    ] {
        for (offset, zeros) in (0..70).flat_map(|offset| [(offset, 0), (offset, 5), (offset, 60)]) {
            let text = format!(
                "{}{}{number} 1",
                "1 ".repeat(offset / 2) + &" ".repeat(offset % 2),
                "0".repeat(zeros)
            );
            assert_eq!(
                scan(text.as_bytes()).1.bad_number,
                (number > edge).then_some(BadNumber::TooLarge),
                "{text}"
            );
            assert_kernels_agree(text.as_bytes());
        }
    }
}

#[test]
fn every_byte_at_every_alignment() {
    for (byte, at) in (0..=255).flat_map(|byte| (0..70).map(move |at| (byte, at))) {
        let mut text = b"12 345 6\n".repeat(10);
        text[at] = byte;
        assert_kernels_agree(&text);
    }
}

#[test]
fn random_text_cut_anywhere() {
    let mut random = Random::new(2);
    let gaps = [
        " ",
        " ",
        "\n",
        "\r\n",
        "\r",
        "\t",
        "  ",
        " \n\n",
        "\x0B",
        "\x0C",
        " +",
        " 000000000",
        "\u{A0}",
        "\u{205F}",
        "\x1A",
    ];
    for _ in 0..150 {
        let kinds = random.within(1..=gaps.len() as u64) as usize;
        let largest = u64::MAX >> random.within(0..=63);
        let mut word = |_| {
            format!(
                "{}{}",
                random.pick(&gaps[..kinds]),
                random.of_any_size(0..=largest)
            )
        };
        let text: String = (0..1500).map(&mut word).collect();
        assert_kernels_agree(text.as_bytes());
        for cut in 0..200 {
            assert_kernels_agree(&text.as_bytes()[..cut]);
            assert_kernels_agree(&text.as_bytes()[cut..300]);
        }
    }
}

#[test]
fn a_few_long_numbers_among_shorter_ones() {
    let mut random = Random::new(3);
    for (usual, rare) in [1, 4, 8, 16, 20]
        .into_iter()
        .flat_map(|usual| [5, 9, 17, 25, 70, 5000].map(|rare| (usual, rare)))
    {
        let mut word = |_| {
            let width = if random.within(0..=60) == 0 {
                rare
            } else {
                usual
            };
            format!(
                "{:0width$} ",
                random.next() % 10u64.pow(width.min(19) as u32)
            )
        };
        let text: String = (0..700).map(&mut word).collect();
        assert_kernels_agree(text.as_bytes());
    }
}

#[test]
fn a_chunk_may_be_full_of_the_shortest_numbers() {
    for text in ["1\n".repeat(MAX_NUMBERS), " 1".repeat(MAX_NUMBERS)] {
        assert_eq!(scan(text.as_bytes()).1.len(), MAX_NUMBERS);
        assert_kernels_agree(text.as_bytes());
    }
}

#[test]
fn places_count_lines_and_characters() {
    let text = "1 22\r\n\r\u{A0}+3\n".repeat(1000);
    let (chunk, tokens) = scan(text.as_bytes());
    let scanned = Scanned {
        chunk: &chunk,
        tokens: &tokens,
    };
    for repeat in 0..1000 {
        let places = [0, 1, 2].map(|number| scanned.place_of(3 * repeat + number));
        let line = 3 * repeat as u64 + 1;
        assert_eq!(
            places.map(|place| (place.line, place.column)),
            [(line, 1), (line, 3), (line + 2, 2)]
        );
    }
}
