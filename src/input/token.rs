//! Numbers, characters, words and lines.

use super::cursor::{is_blank, is_space};
use super::reader::{Chars, Ints, Reader};
use super::scanner::{Scanner, Scope};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::value::{List, Value};

/// So many digits cannot overflow an int.
const SAFE_DIGITS: usize = 18;
pub const DIGIT_HELP: &str = "to read each digit as a number of its own, write `digit` as the element";

/// The common form of an int: white space, few digits, white space. Gives it and the bytes that it took.
#[inline(always)]
pub fn plain_int(bytes: &[u8], in_line: bool) -> Option<(i64, usize)> {
    let mut at = 0;
    let mut byte = *bytes.first()?;
    while byte <= b' ' {
        if !(is_blank(byte) || (byte == b'\n' && !in_line)) {
            return None;
        }
        at += 1;
        byte = *bytes.get(at)?;
    }
    let negative = byte == b'-';
    at += usize::from(negative);
    let (first, mut magnitude) = (at, 0i64);
    if let Some(eight) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let (number, digits) = leading_digits(*eight);
        (magnitude, at) = (number, at + digits);
    }
    loop {
        byte = *bytes.get(at)?;
        if !byte.is_ascii_digit() {
            break;
        }
        magnitude = magnitude.wrapping_mul(10).wrapping_add(i64::from(byte - b'0'));
        at += 1;
    }
    let is_plain = (1..=SAFE_DIGITS).contains(&(at - first)) && is_space(byte);
    is_plain.then(|| (if negative { -magnitude } else { magnitude }, at))
}

/// The number that some bytes begin with, and how many digits it has, with no branch on that.
#[inline]
fn leading_digits(bytes: [u8; 8]) -> (i64, usize) {
    const EACH: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    let others = (values | values.wrapping_add(EACH * (128 - 10))) & (EACH * 128);
    let digits = others.trailing_zeros() / 8;
    let aligned = values.checked_shl(64 - 8 * digits).unwrap_or(0);
    let pairs = (aligned * 10 + (aligned >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (((fours & 0xffff) * 10_000 + (fours >> 32)) as i64, digits as usize)
}

fn count_digits(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn count_signed_digits(bytes: &[u8]) -> usize {
    let sign = usize::from(matches!(bytes.first(), Some(b'-' | b'+')));
    match count_digits(&bytes[sign..]) {
        0 => 0,
        digits => sign + digits,
    }
}

impl Scanner<'_> {
    #[inline]
    pub fn int(&mut self, ints: &Ints, scope: Scope) -> Result<i64> {
        match plain_int(self.cursor.rest(), scope.in_line) {
            Some((n, length)) if ints.sure.0 <= n && n <= ints.sure.1 => {
                self.cursor.advance(length);
                Ok(n)
            }
            _ => self.any_int(ints, scope),
        }
    }

    fn any_int(&mut self, ints: &Ints, scope: Scope) -> Result<i64> {
        self.expect("an int", scope)?;
        let (start, rest) = (self.cursor.place(), self.cursor.rest());
        let length = count_signed_digits(rest);
        if length == 0 {
            return Err(self.unexpected("an int"));
        }
        if !scope.is_tight() && !is_space(rest[length]) {
            return Err(self.unexpected("an int").help(match rest[length] {
                b'.' => "an int has no fraction",
                0 => "if the input is UTF-16, save it as UTF-8",
                _ => "to read text that touches a number, use a pattern such as `like \"{x: int},{y: int}\"`",
            }));
        }
        let Some(n) = parsed::<i64>(&rest[..length]) else {
            let error = self.fault("this number does not fit in an int".into(), start..start + length, "over 64 bits");
            return Err(error.help(DIGIT_HELP));
        };
        self.cursor.advance(length);
        if let Some(members) = &ints.members
            && !members.contains(&Value::Int(n))
        {
            let error = self.outside(&Value::Int(n), members, Some(start));
            let is_digit_row = length > 2 && n >= 0 && matches!(ints.sure, (0..=1, 1..=9));
            self.refuse(if is_digit_row { error.help(DIGIT_HELP) } else { error })?;
        }
        Ok(n)
    }

    pub fn float(&mut self, scope: Scope) -> Result<Value> {
        self.expect("a float", scope)?;
        let rest = self.cursor.rest();
        let mut length = count_signed_digits(rest);
        if rest[length] == b'.' && rest[length + 1].is_ascii_digit() {
            length += 1 + count_digits(&rest[length + 1..]);
        }
        if matches!(rest[length], b'e' | b'E') && count_signed_digits(&rest[length + 1..]) > 0 {
            length += 1 + count_signed_digits(&rest[length + 1..]);
        }
        let number = parsed::<f64>(&rest[..length]).filter(|x| x.is_finite());
        let x =
            number.filter(|_| scope.is_tight() || is_space(rest[length])).ok_or_else(|| self.unexpected("a float"))?;
        self.cursor.advance(length);
        Ok(Value::Float(x))
    }

    pub fn digit(&mut self, scope: Scope) -> Result<Value> {
        self.expect("a digit", scope)?;
        let byte = self.cursor.rest()[0];
        if !byte.is_ascii_digit() {
            return Err(self.unexpected("a digit"));
        }
        self.cursor.advance(1);
        Ok(Value::Int((byte - b'0').into()))
    }

    pub fn bool(&mut self, scope: Scope) -> Result<Value> {
        const WANTED: &str = "`true`, `false`, `0` or `1`";
        self.expect(WANTED, scope)?;
        for (text, truth) in [("0", false), ("1", true), ("false", false), ("true", true)] {
            if self.keyword(text, scope) {
                return Ok(Value::Bool(truth));
            }
        }
        Err(self.unexpected(WANTED))
    }

    pub fn optional(&mut self, inner: &Reader, scope: Scope) -> Result<Value> {
        if self.seek(scope)? && self.keyword("none", scope) { Ok(Value::None) } else { self.read(inner, scope) }
    }

    /// Takes `text` if it is the next token.
    fn keyword(&mut self, text: &str, scope: Scope) -> bool {
        let after = self.cursor.rest().strip_prefix(text.as_bytes()).map(|after| after[0]);
        let found = after.is_some_and(|next| is_space(next) || (scope.is_tight() && !next.is_ascii_alphanumeric()));
        self.cursor.advance(if found { text.len() } else { 0 });
        found
    }

    pub fn char(&mut self, chars: &Chars, scope: Scope) -> Result<char> {
        self.expect("a character", scope)?;
        let (start, rest) = (self.cursor.place(), self.cursor.rest());
        if chars.sure[usize::from(rest[0])] {
            let c = char::from(rest[0]);
            self.cursor.advance(1);
            return Ok(c);
        }
        let decoded = rest[..rest.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let c = decoded.ok_or_else(|| self.not_text(0))?;
        self.cursor.advance(c.len_utf8());
        if let Some(members) = &chars.members {
            self.check_member(&Value::Char(c), members, Some(start))?;
        }
        Ok(c)
    }

    pub fn word(&mut self, scope: Scope) -> Result<Value> {
        self.expect("a word", scope)?;
        let rest = self.cursor.rest();
        let ends = |at: &usize| is_space(rest[*at]) || scope.stop.is_some_and(|stop| stop.ends_word(&rest[*at..]));
        match (0..rest.len()).find(ends) {
            Some(length @ 1..) => self.text(length),
            _ => Err(self.unexpected("a word")),
        }
    }

    pub fn line(&mut self, scope: Scope) -> Result<Value> {
        if !scope.in_line && !self.cursor.seek_line()? {
            return Err(self.missing("a line"));
        }
        if scope.in_pattern || !self.cursor.at_line_start() {
            self.cursor.seek_in_line();
        }
        self.text(self.cursor.rest_of_line().len())
    }

    fn text(&mut self, length: usize) -> Result<Value> {
        let text = str::from_utf8(&self.cursor.rest()[..length]).map_err(|error| self.not_text(error.valid_up_to()))?;
        if text.is_ascii() {
            limits::admit::<u8>(length)?
        } else {
            limits::admit::<Value>(length)?
        }
        let value = List::text(text).into();
        self.cursor.advance(length);
        Ok(value)
    }

    fn not_text(&self, offset: usize) -> Diagnostic {
        let at = self.cursor.place() + offset;
        self.fault("the input is not UTF-8 text".into(), at..at + 1, "no character").help("save it as UTF-8")
    }
}

fn parsed<T: std::str::FromStr>(bytes: &[u8]) -> Option<T> {
    str::from_utf8(bytes).ok()?.parse().ok()
}
