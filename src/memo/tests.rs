use super::*;

/// How many of `keys` were remembered.
fn hits(memo: &mut Memo<u64>, keys: impl Iterator<Item = u64>) -> usize {
    let is_hit = |&key: &u64| {
        let found = memo.get(&[key]).copied();
        assert!(found.is_none_or(|found| found == !key));
        memo.insert(&[key], 0, || !key);
        found.is_some()
    };
    keys.filter(is_hit).count()
}

#[test]
fn it_stays_small_and_notices_when_keys_start_to_repeat() {
    let mut memo = Memo::new();
    assert_eq!(hits(&mut memo, 1 << 32..(1 << 32) + 1_000_000), 0);
    assert!(memo.entries.len() < 30_000);
    assert!(hits(&mut memo, (0..10_000).map(|key| key % 1000)) > 7000);
    hits(&mut memo, (0..1_000_000).map(|key| key / 2));
    assert!(memo.bytes <= MAX_BYTES && memo.entries.len() < MAX_BYTES / ENTRY_BYTES);
}
