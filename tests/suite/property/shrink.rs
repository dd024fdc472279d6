//! Makes a failing program small enough to read.

/// Drops lines and blocks, and replaces bracketed expressions by their parts, for as long as `fails` holds.
pub fn shrink(source: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut source = source.to_owned();
    loop {
        let before = source.len();
        for smaller in [without_lines, without_brackets] {
            let mut at = source.len();
            while at > 0 {
                at -= 1;
                if let Some(found) = smaller(&source, at).into_iter().find(|candidate| fails(candidate)) {
                    source = found;
                    at = at.min(source.len());
                }
            }
        }
        if source.len() == before {
            return source;
        }
    }
}

/// Where the bracket that opens at `at` closes.
fn closing(source: &str, at: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    };
    source.bytes().skip(at).position(closes).map(|length| at + length)
}

fn without_lines(source: &str, at: usize) -> Vec<String> {
    if source.as_bytes()[at] != b'\n' {
        return Vec::new();
    }
    let before = &source[..source[..at].rfind('\n').map_or(0, |end| end + 1)];
    match source[..at].ends_with('{').then(|| closing(source, at - 1)).flatten() {
        Some(end) => {
            vec![[before, &source[end + 1..]].concat(), [before, &source[at + 1..end], &source[end + 1..]].concat()]
        }
        None => vec![[before, &source[at + 1..]].concat()],
    }
}

fn without_brackets(source: &str, at: usize) -> Vec<String> {
    let Some(end) = (source.as_bytes()[at] == b'(').then(|| closing(source, at)).flatten() else { return Vec::new() };
    let inside = &source[at + 1..end];
    let groups = inside.match_indices('(').filter_map(|(start, _)| Some(&inside[start..=closing(inside, start)?]));
    let names = inside
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| word.ends_with(|last: char| last.is_ascii_digit()));
    let mut parts: Vec<_> =
        ["1", "true", "false", "n", "xs", "'a'", "UP"].into_iter().chain(names).chain(groups).collect();
    parts.sort_by_key(|part| (part.len(), *part));
    parts.dedup();
    parts
        .into_iter()
        .filter(|part| part.len() <= inside.len())
        .map(|part| [&source[..at], part, &source[end + 1..]].concat())
        .collect()
}
