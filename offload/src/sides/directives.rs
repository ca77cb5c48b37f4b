//! Finds a source's preprocessing directives, which takes knowing its comments and literals.

pub struct Directive<'a> {
    /// From the `#` to the end of its last line.
    pub text: &'a str,
    pub offset: usize,
    pub name: String,
    pub first_line: u32,
    pub last_line: u32,
}

pub fn directives(source: &str) -> Vec<Directive<'_>> {
    let mut lexer = Lexer {
        bytes: source.as_bytes(),
        at: source.len() - source.trim_start_matches('\u{feff}').len(),
    };
    let (mut found, mut counted, mut line) = (Vec::new(), 0, 1);
    let mut line_at = |offset: usize| {
        line += memchr::memchr_iter(b'\n', &source.as_bytes()[counted..offset]).count() as u32;
        counted = offset;
        line
    };
    while lexer.skip_blanks().is_some() {
        let offset = lexer.at;
        let is_directive = lexer.eat(b"#") || lexer.eat(b"%:");
        let name = is_directive.then(|| {
            lexer.skip_blanks();
            String::from_utf8_lossy(&lexer.word()).into_owned()
        });
        lexer.skip_line(name.as_ref().is_some_and(|name| name == "include"));
        found.extend(name.map(|name| Directive {
            text: &source[offset..lexer.at],
            offset,
            name,
            first_line: line_at(offset),
            last_line: line_at(lexer.at),
        }));
        lexer.eat(b"\n");
    }
    found
}

struct Lexer<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Lexer<'_> {
    /// The next byte, after any line splices.
    fn peek(&mut self) -> Option<u8> {
        while let [b'\\', after @ ..] = &self.bytes[self.at..] {
            let blanks = after.iter().take_while(|b| b" \t\r".contains(b)).count();
            if after.get(blanks) != Some(&b'\n') {
                break;
            }
            self.at += blanks + 2;
        }
        self.bytes.get(self.at).copied()
    }

    fn eat(&mut self, expected: &[u8]) -> bool {
        let start = self.at;
        for &byte in expected {
            if self.peek() != Some(byte) {
                self.at = start;
                return false;
            }
            self.at += 1;
        }
        true
    }

    fn skip_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&goes_on) {
            self.at += 1;
        }
    }

    /// Skips spaces and comments, and gives the byte after them.
    fn skip_blanks(&mut self) -> Option<u8> {
        loop {
            self.skip_while(|byte| b" \t\r\x0b\x0c".contains(&byte));
            if self.eat(b"//") {
                self.skip_while(|byte| byte != b'\n');
            } else if self.eat(b"/*") {
                while !self.eat(b"*/") && self.peek().is_some() {
                    self.at += 1;
                }
            } else {
                return self.peek();
            }
        }
    }

    /// A name, or a number with its digit separators.
    fn word(&mut self) -> Vec<u8> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let mut word = Vec::new();
        while let Some(byte) = self.peek() {
            let separates = byte == b'\''
                && word.first().is_some_and(u8::is_ascii_digit)
                && self.bytes.get(self.at + 1).is_some_and(|&it| is_word(it));
            if !is_word(byte) && !separates {
                break;
            }
            word.push(byte);
            self.at += 1;
        }
        word
    }

    /// Stops at the line's end. In `<a//b>`, a header's name, no comment starts.
    fn skip_line(&mut self, names_header: bool) {
        while let Some(byte) = self.skip_blanks().filter(|&byte| byte != b'\n') {
            match &self.word()[..] {
                b"R" | b"LR" | b"uR" | b"UR" | b"u8R" if self.eat(b"\"") => self.skip_raw_string(),
                [] => {
                    self.at += 1;
                    match byte {
                        b'"' | b'\'' => self.skip_literal(byte),
                        b'<' if names_header => self.skip_literal(b'>'),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    /// One that is not closed, such as an apostrophe in skipped text, ends with its line.
    fn skip_literal(&mut self, quote: u8) {
        while let Some(byte) = self.peek().filter(|&byte| byte != b'\n') {
            self.at += 1;
            if byte == quote {
                break;
            }
            if byte == b'\\' && self.peek().is_some_and(|next| next != b'\n') {
                self.at += 1;
            }
        }
    }

    fn skip_raw_string(&mut self) {
        const DELIMITER_BYTES: usize = 16;
        let rest = &self.bytes[self.at..];
        let mut opening = rest.iter().take(DELIMITER_BYTES + 1);
        let Some(length) = opening.position(|&byte| byte == b'(') else {
            return self.skip_literal(b'"');
        };
        let end = [b")", &rest[..length], b"\""].concat();
        self.at += memchr::memmem::find(rest, &end).map_or(rest.len(), |at| at + end.len());
    }
}
