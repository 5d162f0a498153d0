//! The two ways to copy out the bytes before each number's end. See [`super::Lanes::copy`].

use super::{BLOCK, WIDEST, Window};

#[inline(always)]
pub(super) fn one_by_one<const WIDTH: usize>(
    window: &Window,
    mut ends: u64,
    usual: usize,
    slots: &mut [[u8; WIDTH]],
) {
    // A few copies too many cost less than a loop whose length the CPU cannot predict.
    let wanted = usual.max(ends.count_ones() as usize);
    for (done, four) in slots[..BLOCK / 2]
        .as_chunks_mut::<2>()
        .0
        .iter_mut()
        .enumerate()
    {
        for slot in four {
            slot.copy_from_slice(
                &window[ends.trailing_zeros() as usize..][..WIDEST][WIDEST - WIDTH..],
            );
            ends &= ends.wrapping_sub(1);
        }
        if 2 * (done + 1) >= wanted {
            break;
        }
    }
}

/// For a `WIDTH` of 4 or 8: makes the copies for eight bytes of text with one byte shuffle.
///
/// `shuffle` fills its output with the bytes of a text at the given indices.
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
))]
#[inline(always)]
pub(super) fn by_shuffles<const WIDTH: usize>(
    window: &Window,
    ends: &u64,
    slots: &mut [[u8; WIDTH]],
    shuffle: impl Fn([u8; 16], &[u8], &mut [u8]),
) {
    #[repr(align(64))]
    struct Indices<const WIDTH: usize>([[[u8; WIDTH]; 4]; 256]);

    // For each pattern of ends among the last 8 of 16 bytes, the bytes before each end.
    let indices = &const {
        let mut indices = Indices([[[0; WIDTH]; 4]; 256]);
        let mut entry = 0;
        while entry < 256 * WIDTH && WIDTH <= 8 {
            let (pattern, byte) = (entry / WIDTH, entry % WIDTH);
            let (mut ends, mut slot) = (pattern, 0);
            while ends != 0 && slot < 4 {
                indices.0[pattern][slot][byte] =
                    (8 + ends.trailing_zeros() as usize - WIDTH + byte) as u8;
                (ends, slot) = (ends & (ends - 1), slot + 1);
            }
            entry += 1;
        }
        indices
    };
    let mut count = 0;
    for (eighth, &pattern) in bytemuck::bytes_of(ends).iter().enumerate() {
        let text = *window[WIDEST - 8 + 8 * eighth..]
            .first_chunk()
            .expect("the window goes on");
        shuffle(
            text,
            indices.0[usize::from(pattern)].as_flattened(),
            slots[count..count + 4].as_flattened_mut(),
        );
        count += u64::from(pattern).count_ones() as usize;
    }
}
