use std::fmt::{self, Write};

/// Prints text from a file with its control characters escaped, and cut short if it is very long.
pub(crate) struct Printable<'a>(pub(crate) &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARACTERS: usize = 1000;
        for (index, character) in self.0.chars().enumerate() {
            let reorders_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if index == MAX_CHARACTERS {
                return f.write_str("...");
            } else if character.is_control() || reorders_text {
                character.escape_default().fmt(f)?;
            } else {
                f.write_char(character)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(Printable("a\x1b[2J\n左").to_string(), "a\\u{1b}[2J\\n左");
    }
}
