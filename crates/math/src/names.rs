//! "Did you mean" messages for misspelt names.

/// A name that is less like the one given than this, by Jaro and Winkler's measure, is no help.
const MIN_SIMILARITY: f64 = 0.7;
/// Longer names are not compared, which would take long.
const MAX_BYTES: usize = 256;
const MAX_LISTED: usize = 12;

/// Says that there is no such thing, and names the nearest that there is, or else the first few.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().filter(|other| !other.is_empty()).collect();
    let similarity = |other: &str| {
        if name.len().max(other.len()) > MAX_BYTES {
            return 0.0;
        }
        let (name, other) = (name.to_lowercase(), other.to_lowercase());
        let last_part = other.rsplit([':', '|', '/']).next().unwrap_or(&other);
        strsim::jaro_winkler(&name, &other).max(strsim::jaro_winkler(&name, last_part))
    };
    let nearest = known.iter().rev().map(|&other| (similarity(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = match nearest {
        None => String::new(),
        Some((MIN_SIMILARITY.., nearest)) => format!("; did you mean {nearest:?}?"),
        Some(_) => {
            let listed: Vec<String> = known.iter().take(MAX_LISTED).map(|other| format!("{other:?}")).collect();
            format!("; there are {}{}", listed.join(", "), if known.len() > MAX_LISTED { " and more" } else { "" })
        }
    };
    format!("there is no {kind} {name:?}{hint}")
}
