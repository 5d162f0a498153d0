//! What `grundy stress` prints: a failure, the notes, and what the search has covered.

use indicatif::BinaryBytes;
use serde_json::{Map, json};

use crate::cli::messages::{BAD, HEADING};
use crate::cli::{excerpt, running, verdicts};
use crate::format::{FieldId, FieldType};
use crate::generate::{Outcomes, UNSTATED_SPREAD};
use crate::harness::stress::{Campaign, Contents, Evidence, SearchResult};
use crate::harness::tester::{Criteria, Failure, Severity};
use crate::problem::Problem;
use crate::text::{plural, quote_line};
use crate::verify::show_case;

/// A failure that has been shrunk, as it is to be reported.
pub(super) struct Finding {
    pub(super) evidence: Evidence,
    /// A sentence on how far it was shrunk.
    pub(super) history: &'static str,
    /// A shell command that finds it again.
    pub(super) replay: String,
    /// The files that it was saved in.
    pub(super) saved: Vec<String>,
}

pub(super) fn describe_finding(finding: &Finding, criteria: &Criteria) -> String {
    let (evidence, history, saved) = (&finding.evidence, finding.history, &finding.saved);
    let input = evidence.sent_text();
    let mut text = format!("{history}\n\n{BAD}{}{BAD:#}\n", evidence.failure);
    let is_tiny = !excerpt::is_cut(&input);
    text += running::hint(&evidence.failure, &evidence.stderr, is_tiny);
    if let Some((layout, _)) = evidence.layout {
        let input = quote_line(&input);
        text += &format!("It fails on an input with {layout}: {input}\n");
    } else if matches!(evidence.failure, Failure::Output(_)) && evidence.output.is_empty() {
        text += "The program printed nothing. Does it still use a file, as with freopen, or HackerRank's OUTPUT_PATH?\n";
    }
    text += &excerpt::section("Input", &input);
    if let Some(answer) = &evidence.answer {
        text += &excerpt::section("Expected", answer);
    }
    text += &excerpt::section("Actual", &evidence.output);
    text += &(excerpt::stderr(&evidence.stderr) + &unstated_bounds(evidence, criteria));
    text += &format!("\n{HEADING}Replay:{HEADING:#} {}\n", finding.replay);
    if !saved.is_empty() {
        text += &format!("{HEADING}Saved:{HEADING:#} {}\n", saved.join(" "));
    } else if !is_tiny {
        text += "The input is cut short above. For all of it, replay with --save DIR before the `--`.\n";
    }
    text
}

/// Describes the failures that count only with `--strict`.
pub(super) fn describe_notes(notes: &[Evidence], criteria: &Criteria) -> String {
    if notes.is_empty() {
        return String::new();
    }
    let text = String::from_iter(notes.iter().map(|note| describe_note(note, criteria)));
    text + "Some judges would fail the program for that; so does --strict.\n\n"
}

fn describe_note(evidence: &Evidence, criteria: &Criteria) -> String {
    let failure = &evidence.failure;
    let headline = match evidence.layout {
        Some((layout, _)) => &format!("the program fails on an input with {layout}"),
        None if failure.severity() == Severity::Sanitizer => {
            "the answers are right, but a sanitizer found a fault"
        }
        None => "the answers are right, but not laid out as the judge's are",
    };
    let input = quote_line(&evidence.sent_text());
    let bounds = unstated_bounds(evidence, criteria);
    format!("{HEADING}Note:{HEADING:#} {headline}.\n  input {input}\n  {failure}\n{bounds}")
}

/// A line for each field that has no stated bound, and is larger here than a contestant might assume.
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

/// The name and the largest value of each field that has had one. For a word, that is its length.
fn largest(problem: &Problem, contents: &Contents) -> Vec<(String, i128)> {
    let layout = &problem.layout;
    let of_field = |field| {
        let (name, largest) = (layout.name(field), contents.largest[field]?);
        match layout.field_type(field) {
            FieldType::Word(_) => None,
            FieldType::Letters(..) => Some((format!("the length of {name}"), largest.into())),
            field_type => Some((name.to_string(), field_type.integer(largest))),
        }
    };
    layout.ids().filter_map(of_field).collect()
}

/// The largest sizes at which answers were checked, without any that another covers.
fn checked_sizes(result: &SearchResult) -> Vec<&Contents> {
    let covers = |one: &Contents, other: &Contents| {
        std::iter::zip(one.largest, other.largest).all(|(one, other)| one >= other)
    };
    let mut sizes: Vec<&Contents> = Vec::new();
    for contents in result.checked.values() {
        if !sizes.iter().any(|old| covers(old, contents)) {
            sizes.retain(|old| !covers(contents, old));
            sizes.push(contents);
        }
    }
    sizes
}

/// The closing lines, which say what a search has covered and what it has not.
pub(super) fn coverage(result: &SearchResult, campaign: &Campaign<'_>) -> String {
    let (criteria, passed) = (campaign.criteria, &result.passed);
    let up_to = |contents| {
        let fields = largest(criteria.problem(), contents).into_iter();
        Vec::from_iter(fields.map(|(name, max)| format!("{name} up to {max}"))).join(", ")
    };
    let unchecked_cases = result.unchecked.size.cases;
    let is_too_slow = unchecked_cases > 0 || result.are_sizes_capped;
    let mut text = String::new();
    if campaign.has_problem && !is_too_slow {
        let max_cases = plural(result.max_cases, "case");
        text = format!("Covered: up to {max_cases} in an input, {}", up_to(passed));
        if criteria.problem().has_winner() && campaign.generator.is_none() {
            let Outcomes { wins, losses } = passed.outcomes;
            text += &match passed.size.cases - wins - losses {
                0 => format!("; {wins} won and {losses} lost"),
                others => format!("; {wins} won, {losses} lost and {others} of unknown outcome"),
            };
        }
        text += ".\n";
    } else if campaign.has_problem && passed.size.cases > 0 {
        text += match (&criteria.reference, criteria.reference_crash.get()) {
            (Some(_), Some(_)) => "The reference fails at the limits",
            (Some(_), None) => "The reference is too slow for the limits",
            (None, _) => "The problem's rule is too slow for the limits",
        };
        text += ", so answers were checked only for:\n";
        for size in checked_sizes(result) {
            text += &format!("  {}\n", up_to(size));
        }
    }
    if unchecked_cases > 0 {
        let cases = plural(unchecked_cases, "larger case");
        text += &format!("{cases} ran unchecked, only for crashes, time and memory");
        if campaign.has_problem {
            text += &format!(": {}", up_to(&result.unchecked));
        }
        text += ".\n";
    }
    if let Some(crash) = criteria.reference_crash.get() {
        text += &format!(
            "{HEADING}Note:{HEADING:#} the reference failed on some larger inputs ({crash}), so smaller ones were used.\n"
        );
    }
    if let Some(small) = &result.small {
        let cases = plural(small.cases, "case");
        let show = |case| show_case(criteria.problem(), case);
        text += &match small.up_to.as_deref().map(show) {
            None => format!("Tried in order of size: all {cases}.\n"),
            Some(last) => format!("Tried in order of size: the first {cases}, up to {last}.\n"),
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
    text
}

pub(super) fn to_json(
    campaign: &Campaign<'_>,
    result: &SearchResult,
    finding: Option<&Finding>,
    seconds: f64,
) -> String {
    let evidence = |evidence: &Evidence| {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        json!({
            "verdict": verdicts::verdict(Some(&evidence.failure)),
            "message": evidence.failure.to_string(),
            "layout": evidence.layout.map(|(name, _)| name),
            "input": text(&evidence.sent_text()),
            "expected": evidence.answer.as_deref().map(text),
            "actual": text(&evidence.output),
            "stderr": text(&evidence.stderr),
        })
    };
    let failure = finding.map(|finding| {
        let mut failure = evidence(&finding.evidence);
        (failure["replay"], failure["saved"]) = (json!(finding.replay), json!(finding.saved));
        failure
    });
    let sizes = |contents| -> Map<_, _> {
        let fields = largest(campaign.criteria.problem(), contents).into_iter();
        fields.map(|(name, max)| (name, json!(max))).collect()
    };
    let report = json!({
        "success": finding.is_none(),
        "seed": campaign.seed,
        "seconds": seconds,
        "runs": result.passed_runs,
        "cases": result.passed.size.cases,
        "unchecked_cases": result.unchecked.size.cases,
        "largest": sizes(&result.passed),
        "checked": Vec::from_iter(checked_sizes(result).into_iter().map(sizes)),
        "untried": result.untried,
        "longest_seconds": result.slowest.as_secs_f64(),
        "peak_memory_bytes": result.peak_memory,
        "failure": failure,
        "notes": Vec::from_iter(result.notes.iter().map(evidence)),
    });
    format!("{report:#}\n")
}
