//! Finds what a name stands for: a problem of the catalog, or a game in the default format.

use std::sync::LazyLock;

use super::catalog::{CatalogEntry, catalog};
use super::file::{ProblemFile, key};
use super::game_name;
use crate::error::{Error, refuse};
use crate::text::quote;

/// The maximum number of names that a hint offers.
const MAX_OFFERED: usize = 3;
const NOT_IN_CATALOG: &str =
    "; it is not in the catalog, but you can describe it: start from `grundy show nim`";

/// The catalog's problem that has this name or alias, in any letter case.
pub(crate) fn find_entry(name: &str) -> Option<CatalogEntry> {
    let name = name.to_ascii_lowercase();
    // Searching the text first avoids parsing most of the files.
    let has_alias = |entry: &CatalogEntry| {
        entry.toml().contains(&format!("\"{name}\"")) && entry.aliases().contains(&name)
    };
    let by_name = catalog().find(|entry| entry.name() == name);
    by_name.or_else(|| catalog().find(has_alias))
}

/// The problem file for a name: one from the catalog, or one that only names a game.
pub(crate) fn find(name: &str) -> Result<ProblemFile, Error> {
    if let Some(entry) = find_entry(name) {
        return Ok(entry.file());
    }
    if !game_name::is_like_a_game(name) {
        let name = name.to_ascii_lowercase();
        let (shown, hint) = (quote(name.as_bytes()), hint(&name).unwrap_or_default());
        refuse!("no problem or game is named {shown}{hint}");
    }
    let mut file = ProblemFile::default();
    file.keys.game = key(name.to_owned());
    Ok(file)
}

/// Whether a problem's names, source or rule have `word`, which is in lower case.
pub(crate) fn mentions(entry: CatalogEntry, word: &str) -> bool {
    // The comment at the start of a file states its rule.
    let lines = entry.toml().lines();
    let rule = lines.take_while(|line| line.starts_with('#'));
    let keys = entry.file().keys;
    let aliases = keys.aliases.iter().map(String::as_str);
    let mut texts = aliases.chain([entry.name(), &keys.source]).chain(rule);
    texts.any(|text| text.to_lowercase().contains(word))
}

/// The end of the message for an unknown name, if some problem or game is like it.
fn hint(name: &str) -> Option<String> {
    static ALIASES: LazyLock<Vec<String>> =
        LazyLock::new(|| catalog().flat_map(CatalogEntry::aliases).collect());
    let aliases = ALIASES.iter().map(String::as_str);
    let problems = catalog().map(CatalogEntry::name).chain(aliases);
    let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let number = digits(name);
    if number.len() >= 3 {
        // Offer only names with the same digits: one with a similar number is an unrelated problem.
        let bare = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let same_number = problems.filter(|known| digits(known) == number);
        let same_judge = same_number.clone().filter(|&known| known == bare);
        let offer = any_of(same_judge).or_else(|| any_of(same_number));
        return offer.or(Some(NOT_IN_CATALOG.into()));
    }
    game_name::nearest(name, problems.chain(game_name::names())).or_else(|| {
        let about_it = catalog()
            .filter(|&entry| entry.toml().to_lowercase().contains(name) && mentions(entry, name));
        any_of(about_it.map(|entry| entry.name()))
    })
}

/// A hint that offers `names`, if there are a few.
fn any_of<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<_> = names.take(MAX_OFFERED + 1).collect();
    (1..=MAX_OFFERED)
        .contains(&names.len())
        .then(|| format!("; did you mean `{}`?", names.join("` or `")))
}
