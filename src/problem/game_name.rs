//! The names of games: `kayles`, `0.77`, `sub:1,3,4`.

use crate::error::UsageError;
use crate::game::Game;
use crate::game::table::TakeAndBreak;
use crate::text::quote;

const MAX_AMOUNTS: usize = 10_000;
const MAX_OCTAL_DIGITS: usize = 64;

pub(crate) struct NamedGame {
    pub(crate) name: &'static str,
    /// What a move does.
    pub(crate) rule: &'static str,
    game: fn() -> Game,
}

pub(crate) const NAMED: &[NamedGame] = &[
    NamedGame {
        name: "nim",
        rule: "take any number from a pile",
        game: || Game::Nim,
    },
    NamedGame {
        name: "stones",
        rule: "take a stone from pile i, add one to piles j and k, for i < j <= k",
        game: || Game::Stones,
    },
    NamedGame {
        name: "misere-nim",
        rule: "as in nim, but taking the last match loses",
        game: || Game::MisereNim,
    },
    NamedGame {
        name: "staircase",
        rule: "move any number from a pile to the one before it",
        game: || Game::Staircase,
    },
    NamedGame {
        name: "lasker",
        rule: "take any number from a pile, or split it in two",
        game: || Game::Lasker,
    },
    NamedGame {
        name: "half",
        rule: "take at most half of a pile",
        game: || Game::Half,
    },
    NamedGame {
        name: "grundy",
        rule: "split a pile in two of different sizes",
        game: || Game::Tabled(TakeAndBreak::grundys_game()),
    },
    NamedGame {
        name: "kayles",
        rule: "the octal game 0.77",
        game: || Game::Tabled(TakeAndBreak::octal(&[0, 7, 7])),
    },
    NamedGame {
        name: "dawson",
        rule: "the octal game 0.137",
        game: || Game::Tabled(TakeAndBreak::octal(&[0, 1, 3, 7])),
    },
    NamedGame {
        name: "officers",
        rule: "the octal game 0.6",
        game: || Game::Tabled(TakeAndBreak::octal(&[0, 6])),
    },
];

/// The games that take parameters, each with what a move does.
pub(crate) const FAMILIES: [(&str, &str); 2] = [
    (
        "sub:A,B,...",
        "take exactly one of the listed amounts from a pile",
    ),
    (
        "0.ddd, 4.ddd",
        "octal: by digit t, take t and leave no pile (1), one (2) or two (4)",
    ),
];

/// Reads a lower-case name. Gives `None` for one that does not even look like a game's.
pub(crate) fn parse(name: &str) -> Result<Option<Game>, UsageError> {
    let is_code = name.contains('.')
        && name.starts_with(|first: char| first == '.' || first.is_ascii_digit());
    let rules = match name.strip_prefix("sub:") {
        Some(amounts) => subtraction(amounts),
        None if is_code => octal(name),
        None => {
            return Ok(NAMED
                .iter()
                .find(|named| named.name == name)
                .map(|named| (named.game)()));
        }
    };
    let malformed = |reason| {
        UsageError::new(format!(
            "{} is not a game: {reason}",
            quote(name.as_bytes())
        ))
    };
    rules
        .map(|rules| Some(Game::Tabled(rules)))
        .map_err(malformed)
}

fn subtraction(list: &str) -> Result<TakeAndBreak, String> {
    let amount = |text: &str| match text.trim().parse() {
        Ok(0) => Err("a move must take at least 1".to_owned()),
        Ok(amount) => Ok(amount),
        Err(_) => Err(format!(
            "expected amounts below 2^64, as in sub:1,3,4, found {}",
            quote(text.as_bytes())
        )),
    };
    let amounts = list
        .split(',')
        .map(amount)
        .collect::<Result<Vec<u64>, _>>()?;
    if amounts.len() > MAX_AMOUNTS {
        return Err(format!(
            "a subtraction set may have at most {MAX_AMOUNTS} amounts"
        ));
    }
    Ok(TakeAndBreak::subtraction(amounts))
}

fn octal(code: &str) -> Result<TakeAndBreak, String> {
    let (first, rest) = match code.split_once('.') {
        Some(("" | "0", rest)) => (0, rest),
        Some(("4", rest)) => (4, rest),
        _ => return Err("an octal code starts with 0. or 4.".to_owned()),
    };
    if !rest.bytes().all(|digit| matches!(digit, b'0'..=b'7')) {
        return Err("an octal code has only the digits 0 to 7".to_owned());
    }
    if !(1..=MAX_OCTAL_DIGITS).contains(&rest.len()) {
        return Err(format!(
            "an octal code has 1 to {MAX_OCTAL_DIGITS} digits after the point"
        ));
    }
    let digits: Vec<u8> = [first]
        .into_iter()
        .chain(rest.bytes().map(|digit| digit - b'0'))
        .collect();
    Ok(TakeAndBreak::octal(&digits))
}
