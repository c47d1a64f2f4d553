//! The table of figures, targets and verdicts.

use std::fmt;

use crate::sample::Sample;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
}

impl Target {
    fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::AtLeast(bound) => value >= bound,
            Self::AtMost(bound) => value <= bound,
            Self::Under(bound) => value < bound,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(bound) => write!(f, "at least {bound}"),
            Self::AtMost(bound) => write!(f, "at most {bound}"),
            Self::Under(bound) => write!(f, "under {bound}"),
        }
    }
}

pub(crate) struct Row {
    measure: String,
    sample: Sample,
    unit: &'static str,
    target: Option<Target>,
}

impl Row {
    pub(crate) fn aim(&mut self, target: Target) {
        self.target = Some(target);
    }

    fn is_met(&self) -> Option<bool> {
        self.target.map(|target| target.is_met_by(self.sample.median()))
    }

    fn cells(&self) -> [String; 5] {
        let Self { measure, sample, unit, target } = self;
        let [least, most] = [0, 100].map(|percent| figure(sample.percentile(percent)));
        [
            measure.clone(),
            format!("{} {unit}", figure(sample.median())),
            if sample.len() > 1 { format!("{least} to {most}") } else { String::new() },
            target.map(|target| format!("{target} {unit}")).unwrap_or_default(),
            self.is_met().map_or("", |met| if met { "met" } else { "MISSED" }).to_owned(),
        ]
    }
}

#[derive(Default)]
pub(crate) struct Report {
    rows: Vec<Row>,
    printed: usize,
}

impl Report {
    /// Adds the median of one value for each round.
    pub(crate) fn rounds(
        &mut self,
        measure: &str,
        sample: &Sample,
        unit: &'static str,
    ) -> &mut Row {
        let (measure, sample) = (measure.to_owned(), sample.clone());
        self.rows.push_mut(Row { measure, sample, unit, target: None })
    }

    pub(crate) fn single(&mut self, measure: &str, value: f64, unit: &'static str) -> &mut Row {
        self.rounds(measure, &Sample::from_iter([value]), unit)
    }

    /// Adds how many times one median is another.
    pub(crate) fn ratio(&mut self, measure: &str, this: &Sample, to: &Sample) -> &mut Row {
        self.single(measure, this.median() / to.median(), "×")
    }

    /// Prints the rows that are new, as a Markdown table.
    pub(crate) fn print_part(&mut self, title: &str) {
        let rows: Vec<_> = self.rows[self.printed..].iter().map(Row::cells).collect();
        self.printed = self.rows.len();
        print_table(title, ["Measure", "Median", "Range", "Target", "Verdict"], rows);
    }

    pub(crate) fn print_verdict(&self) {
        let rows = |met| self.rows.iter().filter(move |row| row.is_met() == Some(met));
        println!("\nTargets: {} met, {} missed", rows(true).count(), rows(false).count());
        for [measure, median, _, target, _] in rows(false).map(Row::cells) {
            println!("- {measure}: {median}, not {target}");
        }
    }
}

pub(crate) fn print_table<const N: usize>(title: &str, head: [&str; N], rows: Vec<[String; N]>) {
    let mut lines = vec![head.map(str::to_owned)];
    lines.extend(rows);
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or_default()
    });
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    println!("\n## {title}\n");
    for cells in lines {
        let padded = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        println!("| {} |", padded.collect::<Vec<_>>().join(" | "));
    }
}

/// A value to three digits or so.
pub(crate) fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}
