//! The names of games: `kayles`, `0.77`, `sub:1,3,4`.

use crate::error::{CaseError, Error, refuse};
use crate::format::{FieldId, Fields, Kind, Layout, units};
use crate::game::table::TakeAndBreak;
use crate::game::{Game, Sequence, TakeRange};
use crate::script::{self, Caps, Source};
use crate::text::quote;

const MAX_OCTAL_DIGITS: usize = 64;

/// A problem's game.
#[derive(Clone, Debug)]
pub(crate) enum GameRule {
    Fixed(Game),
    /// A subtraction game whose amounts each case states.
    FromFields(Amounts),
}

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
        rule: "take a stone from pile i; add one to piles j and k; i < j <= k",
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
        name: "wythoff",
        rule: "take any number from one of two piles, or the same from both",
        game: || Game::Wythoff,
    },
    NamedGame {
        name: "euclid",
        rule: "take a multiple of the smaller of two piles from the larger",
        game: || Game::Euclid,
    },
    NamedGame {
        name: "fibonacci-nim",
        rule: "take from one pile: not all at first, then up to twice the last",
        game: || Game::FibonacciNim,
    },
    NamedGame {
        name: "nimble",
        rule: "move a coin to a lower square; pile i counts those on square i",
        game: || Game::Nimble,
    },
    NamedGame {
        name: "silver-dollar",
        rule: "slide a coin toward cell 1, with no passing; a pile is its cell",
        game: || Game::SilverDollar,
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
    NamedGame {
        name: "sub:primes",
        rule: "take a prime number from a pile",
        game: || Game::Sequence(Sequence::Primes),
    },
    NamedGame {
        name: "sub:squares",
        rule: "take a square number from a pile",
        game: || Game::Sequence(Sequence::Squares),
    },
    NamedGame {
        name: "sub:fibonacci",
        rule: "take a Fibonacci number from a pile",
        game: || Game::Sequence(Sequence::Fibonacci),
    },
    NamedGame {
        name: "sub:powers",
        rule: "take a power of two from a pile",
        game: || Game::Sequence(Sequence::PowersOfTwo),
    },
];

/// The games that take parameters, each with what a move does.
pub(crate) const FAMILIES: [(&str, &str); 3] = [
    (
        "sub:A,B..C",
        "take one of the listed amounts, or one within a range",
    ),
    (
        "take:CONDITION",
        "take k from a pile of n, if a Lua condition on them holds",
    ),
    (
        "0.ddd, 4.ddd",
        "octal: by digit t, take t and leave 0, 1 or 2 piles (1, 2, 4)",
    ),
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    NAMED.iter().map(|game| game.name)
}

/// Whether [`parse`] would speak of `name` as a game, if perhaps a malformed one.
pub(super) fn is_like_a_game(name: &str) -> bool {
    after(name, "sub:").or(after(name, "take:")).is_some() || is_code(name) || named(name).is_some()
}

/// The layout of a case, for a problem that states none.
pub(super) fn natural_input(game: &str) -> &'static str {
    match named(game).map(|game| game.abilities().max_piles) {
        Some(1) => "n",
        Some(2) => "a b",
        _ => "n a[n]",
    }
}

fn named(name: &str) -> Option<Game> {
    let mut games = NAMED.iter();
    let found = games.find(|game| game.name.eq_ignore_ascii_case(name))?;
    Some((found.game)())
}

fn is_code(name: &str) -> bool {
    // A file's name, such as `01.in` or `./a`, is none.
    let is_like_digits = |text: &str| !text.starts_with(|first: char| !first.is_ascii_digit());
    let parts = name.split_once('.');
    parts.is_some_and(|(start, rest)| is_like_digits(start) && is_like_digits(rest))
}

/// The text after `start`, which may be in any letter case.
fn after<'a>(name: &'a str, start: &str) -> Option<&'a str> {
    let (own, rest) = name.split_at_checked(start.len())?;
    own.eq_ignore_ascii_case(start).then_some(rest)
}

/// The amounts of a subtraction game may be fields of `layout`.
pub(super) fn parse(name: &str, layout: &Layout, caps: Caps) -> Result<GameRule, Error> {
    let shown = quote(name.as_bytes());
    let rule = if let Some(game) = named(name) {
        Ok(GameRule::Fixed(game))
    } else if let Some(list) = after(name, "sub:") {
        subtraction(list, layout)
    } else if let Some(condition) = after(name, "take:") {
        let source = Source::new(condition.into(), shown.clone(), caps);
        script::take_game(source)
            .map(GameRule::Fixed)
            .map_err(|error| error.reason)
    } else if is_code(name) {
        octal(name).map(|rules| GameRule::Fixed(Game::Tabled(rules)))
    } else {
        let hint = nearest(name, names()).unwrap_or_default();
        refuse!("no game is named {shown}{hint}");
    };
    rule.map_err(|reason| Error::usage(format!("{shown} is not a game: {reason}")))
}

/// A hint to end a message with, if one of `known` is like `name`.
pub(super) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    // Comparing is slow for a long name, and none of twice the length is alike.
    let known = known.filter(|known| name.chars().nth(2 * known.len()).is_none());
    let likeness = known.map(|known| (strsim::normalized_damerau_levenshtein(name, known), known));
    let (likeness, nearest) = likeness.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.5).then(|| format!("; did you mean `{nearest}`?"))
}

fn subtraction(list: &str, layout: &Layout) -> Result<GameRule, String> {
    let amounts = Amounts::parse(list, layout)?;
    let constant = |item: &Item| match *item {
        Item::Range(Term::Number(low), Term::Number(high)) => Some((low, high)),
        _ => None,
    };
    let Some(ranges) = amounts.0.iter().map(constant).collect::<Option<Vec<_>>>() else {
        return Ok(GameRule::FromFields(amounts));
    };
    if let ([(low, high)], true) = (&ranges[..], list.contains("..")) {
        let range = TakeRange::new(*low, *high).expect("it is not empty, and is from 1 or more");
        return Ok(GameRule::Fixed(Game::Range(range)));
    }
    let mut amounts = Vec::new();
    for range in ranges {
        extend(&mut amounts, range).map_err(|error| error.to_string())?;
    }
    let rules = TakeAndBreak::subtraction(amounts);
    Ok(GameRule::Fixed(Game::Tabled(rules)))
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
    let mut digits = vec![first];
    digits.extend(rest.bytes().map(|digit| digit - b'0'));
    Ok(TakeAndBreak::octal(&digits))
}

const MAX_AMOUNTS: u64 = 10_000;

/// The amounts of a subtraction game: `1,3,4`, `2..5,7`, or with fields, `1..m`.
#[derive(Clone, Debug)]
pub(crate) struct Amounts(Vec<Item>);

#[derive(Clone, Copy, Debug)]
enum Item {
    /// A single amount is a range of one.
    Range(Term, Term),
    List(FieldId),
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Term {
    Number(u64),
    Field(FieldId),
}

impl Amounts {
    pub(super) fn parse(list: &str, layout: &Layout) -> Result<Amounts, String> {
        let term = |text: &str| match (units::whole_number(text), layout.find(text.trim())) {
            (Some(0), _) => Err("a move must take at least 1".to_owned()),
            (Some(amount), _) => Ok(Term::Number(amount)),
            (None, Ok(field)) if layout.is_natural(field) => Ok(Term::Field(field)),
            (None, Ok(field)) => Err(format!(
                "`{}` must be a number from 0 to be an amount",
                layout.name(field)
            )),
            (None, Err(_)) => Err(format!(
                "expected amounts below 2^64, ranges or fields of the input, as in sub:1,3..5, found {}",
                quote(text.as_bytes())
            )),
        };
        let is_list =
            |term| matches!(term, Term::Field(field) if layout.kind(field) != Kind::Number);
        let item = |text: &str| {
            let (low, high) = text.split_once("..").unwrap_or((text, text));
            match (term(low)?, term(high)?) {
                (list @ Term::Field(field), _) if is_list(list) && low == text => {
                    Ok(Item::List(field))
                }
                (low, high) if is_list(low) || is_list(high) => {
                    Err("a list cannot end a range".to_owned())
                }
                (Term::Number(low), Term::Number(high)) if low > high => {
                    Err(format!("the range {low}..{high} is empty"))
                }
                (low, high) => Ok(Item::Range(low, high)),
            }
        };
        let items: Result<_, _> = list.split(',').map(item).collect();
        items.map(Amounts)
    }

    pub(super) fn has_field(&self, field: FieldId) -> bool {
        self.0.iter().any(|&item| match item {
            Item::Range(low, high) => [low, high].contains(&Term::Field(field)),
            Item::List(list) => list == field,
        })
    }

    /// The least and the most, if the amounts are a single range.
    pub(crate) fn range_ends(&self) -> Option<[Term; 2]> {
        match self.0[..] {
            [Item::Range(low, high)] => Some([low, high]),
            _ => None,
        }
    }

    /// The game of one case, if that is a single range with some amount in it.
    #[inline]
    pub(crate) fn range(&self, fields: Fields<'_>) -> Option<TakeRange> {
        let [low, high] = self.range_ends()?;
        TakeRange::new(low.value(fields), high.value(fields))
    }

    /// Lists the amounts of one case, rising and each once.
    pub(crate) fn list(&self, fields: Fields<'_>, amounts: &mut Vec<u64>) -> Result<(), CaseError> {
        amounts.clear();
        for &item in &self.0 {
            if let Item::List(field) | Item::Range(Term::Field(field), _) = item
                && fields.get(field).contains(&0)
            {
                return Err(CaseError::ZeroAmount(fields.layout.name(field)));
            }
            match item {
                Item::Range(low, high) => extend(amounts, (low.value(fields), high.value(fields)))?,
                Item::List(field) => (fields.get(field).iter())
                    .try_for_each(|&amount| extend(amounts, (amount, amount)))?,
            }
        }
        amounts.sort_unstable();
        amounts.dedup();
        Ok(())
    }
}

impl Term {
    #[inline]
    fn value(self, fields: Fields<'_>) -> u64 {
        match self {
            Term::Number(number) => number,
            Term::Field(field) => fields.get(field)[0],
        }
    }
}

fn extend(amounts: &mut Vec<u64>, (low, high): (u64, u64)) -> Result<(), CaseError> {
    if low <= high && high - low >= MAX_AMOUNTS - amounts.len() as u64 {
        return Err(CaseError::Amounts { limit: MAX_AMOUNTS });
    }
    amounts.extend(low..=high);
    Ok(())
}
