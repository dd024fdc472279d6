//! Where a test's output differs from what it expects.

use crate::diagnostic::plural;

const CONTEXT: usize = 2;
const MOST_LINES: usize = 24;
const LONGEST_LINE: usize = 120;

/// The lines that differ, numbered, with a few around them. White space at the ends of lines and of the
/// whole text, which a test cannot show, is ignored.
pub fn lines(expected: &str, printed: &str) -> Option<String> {
    let [expected, printed] =
        [expected, printed].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    if expected == printed {
        return None;
    }
    let head = expected.iter().zip(&printed).take_while(|(a, b)| a == b).count();
    let tail = expected[head..].iter().rev().zip(printed[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [wanted, found] = [&expected, &printed].map(|lines| head..lines.len() - tail);

    let mut rows: Vec<(char, usize)> = (head.saturating_sub(CONTEXT)..head).map(|index| (' ', index)).collect();
    if wanted == found {
        // With nothing added or left out, each line is best seen beside its counterpart.
        rows.extend(wanted.clone().filter(|&i| expected[i] != printed[i]).flat_map(|i| [('-', i), ('+', i)]));
    } else {
        rows.extend(wanted.clone().take(MOST_LINES / 2).map(|index| ('-', index)));
        rows.extend(found.clone().map(|index| ('+', index)));
    }
    rows.extend((wanted.end..expected.len()).take(CONTEXT).map(|index| (' ', index)));

    let mut shown: Vec<String> = (rows.iter().take(MOST_LINES))
        .map(|&(sign, index)| {
            let line = if sign == '+' { printed[index] } else { expected[index] };
            let kept = &line[..line.floor_char_boundary(LONGEST_LINE)];
            format!("{:>4} {sign} {kept}{}", index + 1, if kept.len() < line.len() { "…" } else { "" })
        })
        .collect();
    if rows.len() > MOST_LINES {
        shown.push(format!("     and {}", plural(rows.len() - MOST_LINES, "more line")));
    }
    Some(shown.join("\n"))
}
