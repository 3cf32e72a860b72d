//! An analysis as one page, with no script and nothing to fetch.

use std::fmt::Display;

use crate::tables::{self, MOST_SHOWN};
use crate::{Analysis, Score};

/// The plotted area, and the room round it for labels.
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 220.0;
const MARGIN: f64 = 50.0;

/// The most frequent points of a scatter plot are named.
const NAMED_POINTS: usize = 3;

impl Analysis {
    pub fn html(&self) -> String {
        let mut page = String::from(include_str!("page.html"));
        page += &table("", &self.measures);
        page.extend(self.comparison.iter().map(|comparison| format!("<p>{comparison}</p>\n")));
        page += "<h2>By sentences from the trigger</h2>\n";
        page += &(bars(&self.distances) + &table("sentences", &self.distances));
        for (name, of, scores) in [("role", "arguments", &self.roles), ("event type", "events", &self.types)]
        {
            let (plot, table) = (scatter(scores, of), table(name, scores));
            page += &format!(
                "<h2>By {name}</h2>\n{plot}<details><summary>All {}</summary>{table}</details>\n",
                scores.len()
            );
        }
        page += &self.matrix();
        page += "<h2>Errors</h2>\n";
        for errors in &self.errors {
            let [name, meaning] = errors.kind.describe();
            page += &format!(
                "<h3>{name}: {} ({:.1}%)</h3><div class=quiet>{meaning}</div><ul>",
                errors.count, errors.share
            );
            page.extend(errors.examples.iter().map(|it| {
                format!(
                    "<li><b>{}</b><br>{} <span class=quiet>{}</span></li>\n",
                    escape(it),
                    escape(&it.context),
                    escape(&it.id)
                )
            }));
            page += "</ul>\n";
        }
        page += "<h2>Made from</h2>\n<ul class=quiet>";
        page.extend(self.origin_lines().iter().map(|line| format!("<li>{}</li>\n", escape(line))));
        page + "</ul>\n</body>\n</html>\n"
    }

    /// Of the roles that are confused most, and then the most frequent.
    fn matrix(&self) -> String {
        let confused = self.confused().into_iter().flat_map(|(gold, predicted, _)| [gold, predicted]);
        let mut roles = Vec::new();
        for role in confused.chain(self.roles.iter().map(|it| it.name.as_str())) {
            roles.extend((roles.len() < MOST_SHOWN && !roles.contains(&role)).then_some(role));
        }
        let header = String::from_iter(roles.iter().map(|role| format!("<th>{}</th>", escape(role))));
        let rows = roles.iter().map(|&gold| {
            let row = self.confusion.get(gold).cloned().unwrap_or_default();
            let cells = roles.iter().map(|&predicted| match row.get(predicted) {
                // Half the ink at most, so that the number can be read.
                Some(count) => format!(
                    "<td style='--share: {}%'>{count}</td>",
                    10 + 40 * count / row.values().sum::<usize>()
                ),
                None => "<td></td>".into(),
            });
            format!("<tr><th>{}</th>{}</tr>\n", escape(gold), String::from_iter(cells))
        });
        format!(
            "<h2>Roles of the right spans</h2>\n<p class=quiet>Rows are gold roles, and columns predicted ones.</p>\n\
             <div class=table><table class=matrix><thead><tr><th></th>{header}</tr></thead><tbody>\n{}</tbody></table></div>\n",
            String::from_iter(rows)
        )
    }
}

fn escape(text: impl Display) -> String {
    text.to_string().replace('&', "&amp;").replace('<', "&lt;")
}

fn table(name: &str, scores: &[Score]) -> String {
    let mut rows = tables::scores(name, scores).into_iter().enumerate().map(|(index, row)| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let tag = if index == 0 || column == 0 { "th" } else { "td" };
            format!("<{tag}>{}</{tag}>", escape(cell))
        });
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    });
    let header = rows.next().unwrap_or_default();
    format!(
        "<div class=table><table><thead>{header}</thead><tbody>{}</tbody></table></div>\n",
        String::from_iter(rows)
    )
}

fn height_of(f1: f64) -> f64 {
    HEIGHT * (1.0 - f1 / 100.0)
}

fn label(x: f64, y: f64, text: impl Display) -> String {
    format!("<text x='{x:.1}' y='{y:.1}'>{}</text>", escape(text))
}

/// Axes for F1 from 0 to 100, with `marks` on them.
fn plot(caption: &str, marks: String) -> String {
    let grid = [0.0, 25.0, 50.0, 75.0, 100.0].map(|f1| {
        let y = height_of(f1);
        format!("<line x2='{WIDTH}' y1='{y}' y2='{y}'/>{}", label(-16.0, y + 4.0, f1))
    });
    format!(
        "<svg role=img aria-label='F1 by {caption}' viewBox='-{MARGIN} -24 {} {}'>{}{}{}{marks}</svg>\n",
        WIDTH + 2.0 * MARGIN,
        HEIGHT + 24.0 + MARGIN,
        grid.concat(),
        label(-40.0, HEIGHT / 2.0 + 4.0, "F1"),
        label(WIDTH / 2.0, HEIGHT + 40.0, caption),
    )
}

fn bars(scores: &[Score]) -> String {
    const BAR: f64 = 30.0;
    let bar = |class: &str, x: f64, f1: f64| {
        let y = height_of(f1);
        let value = label(x + BAR / 2.0, y - 4.0, format!("{f1:.1}"));
        format!(
            "<rect class='{class}' x='{x:.1}' y='{y:.1}' width='{BAR}' height='{:.1}'/>{value}",
            HEIGHT - y
        )
    };
    let marks = scores.iter().enumerate().map(|(index, score)| {
        let middle = WIDTH * (index as f64 + 0.5) / scores.len() as f64;
        let bars = match score.other_f1 {
            Some(other) => bar("", middle - BAR, score.f1) + &bar("other", middle, other),
            None => bar("", middle - BAR / 2.0, score.f1),
        };
        bars + &label(middle, HEIGHT + 18.0, &score.name)
    });
    let has_other = scores.iter().any(|score| score.other_f1.is_some());
    plot(if has_other { "distance, with the other run in grey" } else { "distance" }, marks.collect())
}

fn scatter(scores: &[Score], of: &str) -> String {
    let most = scores.iter().filter_map(|score| score.frequency).fold(1.0, f64::max);
    // The last fifth of the axis is room for a name.
    let step = (most / 4.0).ceil();
    let ticks =
        (0..=5).map(f64::from).map(|at| label(WIDTH * at / 5.0, HEIGHT + 18.0, format!("{}%", at * step)));
    let mut named: Vec<(f64, f64)> = Vec::new();
    let points = scores.iter().filter(|score| score.gold > 0).map(|score| {
        let (x, y) = (WIDTH * score.frequency.unwrap_or(0.0) / (5.0 * step), height_of(score.f1));
        let title = escape(format!("{}: F1 {:.1} on {} arguments", score.name, score.f1, score.gold));
        let point = format!("<circle cx='{x:.1}' cy='{y:.1}' r='4'><title>{title}</title></circle>");
        let has_room = named.iter().all(|it| (it.0 - x).abs() > WIDTH / 4.0 || (it.1 - y).abs() > 14.0);
        if named.len() == NAMED_POINTS || !has_room {
            return point;
        }
        named.push((x, y));
        point + &label(x, y - 8.0, &score.name)
    });
    plot(&format!("share of {of}"), ticks.chain(points).collect())
}
