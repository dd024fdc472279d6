//! A quick way through many short strings of one length, which are kept end to end.

use super::cursor::{is_blank, is_space};
use super::reader::{Chars, Operand, Reader};
use super::scanner::{Scanner, Scope};
use crate::diagnostic::Result;
use crate::limits;
use crate::value::Value;
use crate::value::domain::is_permutation_of_bytes;

const GRAPHIC: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b'!');
    while byte.is_ascii_graphic() {
        (table[byte as usize], byte) = (true, byte + 1);
    }
    table
};

impl Scanner<'_> {
    /// Appends up to `most` words or lists of characters, for as long as they need no second look, and tells how many.
    pub fn plain_strings(
        &mut self,
        flat: &mut Vec<u8>,
        width: usize,
        most: usize,
        reader: &Reader,
        scope: Scope,
    ) -> Result<usize> {
        let (element, permuted) = match reader {
            Reader::Word => (None, None),
            Reader::List { length: Some(Operand { value: Value::Int(length), .. }), element, separator: None }
                if *length as usize == width =>
            {
                (Some(&**element), None)
            }
            Reader::Perm(element, Operand { value: Value::List(members), .. }) if members.len() == width => {
                (Some(&**element), Some(members))
            }
            _ => return Ok(0),
        };
        let sure = match element {
            None | Some(Reader::Char(Chars { members: None, .. })) => &GRAPHIC,
            Some(Reader::Char(chars)) => &*chars.sure,
            _ => return Ok(0),
        };
        let (whole, before) = (self.cursor.rest(), flat.len());
        limits::reserve(flat, most * width)?;
        let (mut taken, mut row) = (0, vec![0; width]);
        'rows: for _ in 0..most {
            let mut at = taken
                + whole[taken..]
                    .iter()
                    .take_while(|&&byte| is_blank(byte) || (byte == b'\n' && !scope.in_line))
                    .count();
            for place in &mut row {
                at += usize::from(element.is_some() && whole.get(at) == Some(&b' '));
                let Some(&byte) = whole.get(at).filter(|&&byte| sure[usize::from(byte)]) else { break 'rows };
                (*place, at) = (byte, at + 1);
            }
            let is_whole = whole.get(at).is_some_and(|&byte| is_space(byte));
            if !is_whole || permuted.is_some_and(|members| is_permutation_of_bytes(&row, members) != Some(true)) {
                break;
            }
            flat.extend_from_slice(&row);
            taken = at;
        }
        self.cursor.advance(taken);
        Ok((flat.len() - before) / width)
    }
}
