//! What `stress` prints.

use std::time::Duration;

use indicatif::BinaryBytes;

use crate::cli::messages::{BAD, HEADING};
use crate::cli::{excerpt, running};
use crate::format::{FieldId, FieldType};
use crate::generate::{Outcomes, UNSTATED_SPREAD};
use crate::harness::stress::{Evidence, SearchResult};
use crate::harness::tester::{Criteria, Failure, Severity};
use crate::text::plural;
use crate::verify::show_case;

/// The shortest search that gets advice on speed.
const NOTABLE_TIME: Duration = Duration::from_millis(900);

pub(super) fn failure(evidence: &Evidence, criteria: &Criteria) -> String {
    let input = evidence.sent_text();
    let mut text = format!("{BAD}{}{BAD:#}\n", evidence.failure);
    let is_tiny = !excerpt::is_cut(&input);
    text += running::hint(&evidence.failure, &evidence.stderr, is_tiny);
    if let Some((layout, _)) = evidence.layout {
        let input = excerpt::literal(&input);
        text += &format!("It fails on an input with {layout}: {input}\n");
    } else if matches!(evidence.failure, Failure::Output(_)) && evidence.output.is_empty() {
        text += "The program printed nothing. Does it still use a file, as with freopen, or HackerRank's OUTPUT_PATH?\n";
    }
    text += &excerpt::section("Input", &input);
    text += &excerpt::section("Expected", &evidence.answer);
    text += &excerpt::section("Actual", &evidence.output);
    text + &excerpt::stderr(&evidence.stderr) + &unstated_bounds(evidence, criteria)
}

/// A failure that does not count.
pub(super) fn note(evidence: &Evidence, criteria: &Criteria) -> String {
    let failure = &evidence.failure;
    let headline = match evidence.layout {
        Some((layout, _)) => &format!("the program fails on an input with {layout}"),
        None if failure.severity() == Severity::Sanitizer => {
            "the answers are right, but a sanitizer found a fault"
        }
        None => "the answers are right, but not laid out as the judge's are",
    };
    let input = excerpt::literal(&evidence.sent_text());
    let bounds = unstated_bounds(evidence, criteria);
    format!("{HEADING}Note:{HEADING:#} {headline}.\n  input {input}\n  {failure}\n{bounds}")
}

/// A line for each field with no stated bound that is past what a contestant might take for one.
fn unstated_bounds(evidence: &Evidence, criteria: &Criteria) -> String {
    let layout = &criteria.problem().layout;
    let line = |&field: &FieldId| {
        let largest = evidence.input.contents.largest[field]?;
        let largest = layout.field_type(field).integer(largest);
        let name = layout.name(field);
        (largest > UNSTATED_SPREAD.into()).then(|| {
            format!("\nThe judge states no bound on `{name}`, so its tests may never reach {largest}; --limit sets one.\n")
        })
    };
    criteria.open_fields.iter().filter_map(line).collect()
}

/// What a search that took this much time has covered, and what it has not.
pub(super) fn coverage(result: &SearchResult, criteria: &Criteria, time: Duration) -> String {
    let passed = &result.passed;
    let layout = &criteria.problem().layout;
    let most_cases = plural(result.most_cases, "case");
    let mut text = format!("Covered: up to {most_cases} in an input");
    for field in layout.ids() {
        let largest = match (layout.field_type(field), passed.largest[field]) {
            (FieldType::Word(_), _) | (_, None) => continue,
            (FieldType::Letters(..), Some(largest)) => plural(largest, "letter"),
            (field_type, Some(largest)) => field_type.integer(largest).to_string(),
        };
        text += &format!(", {} up to {largest}", layout.name(field));
    }
    if criteria.problem().has_winner() {
        let Outcomes { wins, losses } = passed.outcomes;
        text += &match passed.size.cases - wins - losses {
            0 => format!("; {wins} won and {losses} lost"),
            others => format!("; {wins} won, {losses} lost and {others} not counted"),
        };
    }
    text += ".\n";
    if let Some(small) = &result.small {
        let cases = plural(small.cases, "case");
        let show = |case| show_case(criteria.problem(), case);
        text += &match small.up_to.as_deref().map(show) {
            None => format!("Smallest first: all {cases}.\n"),
            Some(last) => format!("Smallest first: {cases}, up to {last}.\n"),
        };
    }
    let memory_limit = BinaryBytes(criteria.limits.memory.unwrap_or(u64::MAX));
    let memory = match result.peak_memory {
        0 => "too brief to measure".to_owned(),
        peak => format!("{} of {memory_limit}", BinaryBytes(peak)),
    };
    let [slowest, limit] = [result.slowest, criteria.limits.time].map(|time| time.as_millis());
    text += &format!("Slowest run: {slowest} ms of {limit} ms. Peak memory: {memory}.\n");
    if !result.untried.is_empty() {
        text += &format!("Not tried: {}.\n", result.untried.join(", "));
    }
    let has_waited = result.own_time > (time / 2).max(2 * result.program_time);
    if has_waited && criteria.plays_game() && time >= NOTABLE_TIME {
        let remedy = match criteria.reference {
            Some(_) => "--no-outcomes",
            None => "a faster program as --reference, with --no-outcomes",
        };
        text += &format!(
            "{HEADING}Note:{HEADING:#} grundy's own answers took most of the time. For more cases, use {remedy}, or lower the limits.\n"
        );
    }
    text
}
