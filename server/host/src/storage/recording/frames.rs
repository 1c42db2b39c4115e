//! A view and its events, coded against the frame before.
//!
//! The coder knows no type of the game's. It walks a value's stored bytes by their [`Type`], and
//! codes each number as its difference from what that field last held. A list of structs in a view
//! is a table: its rows are told apart by their first field, and each remembers its own numbers.

use std::ops::Range;

use tidehost_protocol::{DecodeError, Event, Tick, View, stored};

use super::arithmetic::{BitModel, Coder, Decoder, Encoder, NumberModel};
use super::schema::{Number, Schema, Type};

/// The bytes and remembered numbers of one frame. The largest view takes under a quarter of it.
const MAX_FRAME_SIZE: usize = 1 << 22;

/// Encodes a run of frames, or decodes one. Each keyframe starts a new one.
pub(super) struct FrameCodec {
    nodes: Vec<Node>,
    history: Vec<History>,
    /// The last frame, in stored bytes.
    previous: Vec<u8>,
}

impl FrameCodec {
    pub(super) fn new(schema: &Schema) -> Self {
        let (mut nodes, mut width) = (Vec::new(), 0);
        build(&schema.view, true, &mut width, &mut nodes);
        build(&schema.timed_events(), false, &mut width, &mut nodes);
        Self { nodes, history: vec![History::default(); width], previous: Vec::new() }
    }

    /// The codec must have this build's schema.
    pub(super) fn encode(&mut self, view: &View, events: &[(Tick, Event)], out: &mut Vec<u8>) {
        let mut frame = Vec::with_capacity(self.previous.len() * 5 / 4);
        stored::append(&(view, events), &mut frame);
        let (coder, previous) = (Encoder::new(out), &self.previous);
        let mut side = Encoding { coder, length: frame.len(), rest: &frame, previous };
        code(&mut self.nodes, &mut self.history, &mut side).expect("a value fits its own schema");
        side.coder.finish();
        self.previous = frame;
    }

    /// The stored bytes of a view and then of its events. After an error, only a new codec can go on.
    pub(super) fn decode(&mut self, bytes: &[u8]) -> Result<&[u8], DecodeError> {
        let (coder, previous) = (Decoder::new(bytes), &self.previous);
        let mut side = Decoding { coder, frame: Vec::new(), previous, remembered: 0 };
        code(&mut self.nodes, &mut self.history, &mut side)
            .ok_or(DecodeError::Invalid("a frame is cut short, or holds a bad value"))?;
        side.coder.finish()?;
        self.previous = side.frame;
        Ok(&self.previous)
    }
}

/// A [`Type`] with its models. A struct is just the nodes of its fields.
enum Node {
    Number(Field),
    /// An option too, which is a list of none or one.
    List(Field, Vec<Node>),
    Enum(Field, Vec<Vec<Node>>),
    Table(Field, Box<Table>),
}

/// `width` counts the fields that share one list of [`History`].
fn build(of: &Type, has_tables: bool, width: &mut usize, nodes: &mut Vec<Node>) {
    let inner = |of: &Type, width: &mut usize| {
        let mut nodes = Vec::new();
        build(of, false, width, &mut nodes);
        nodes
    };
    let node = match of {
        Type::Unknown | Type::U128 => return,
        Type::Struct(fields) => {
            return fields.iter().for_each(|field| build(&field.1, has_tables, width, nodes));
        }
        &Type::Number(number) => Node::Number(Field::new(number, width)),
        Type::Text => {
            Node::List(Field::new(Number::U64, width), inner(&Type::Number(Number::U8), width))
        }
        Type::Enum(variants) => {
            let variants = variants.iter().map(|variant| inner(&variant.1, width)).collect();
            Node::Enum(Field::new(Number::U32, width), variants)
        }
        Type::List(row)
            if has_tables
                && let Type::Struct(fields) = &**row
                && let [(_, Type::Number(key)), rest @ ..] = &fields[..] =>
        {
            let mut row_width = 0;
            let nodes = inner(&Type::Struct(rest.to_vec()), &mut row_width);
            let (gap, repeats, rows) = Default::default();
            let table = Table { key: *key, gap, repeats, nodes, width: row_width, rows };
            Node::Table(Field::new(Number::U64, width), table.into())
        }
        Type::Option(item) | Type::List(item) => {
            Node::List(Field::new(Number::U64, width), inner(item, width))
        }
    };
    nodes.push(node);
}

fn code(nodes: &mut [Node], history: &mut [History], side: &mut impl Side) -> Option<()> {
    for node in nodes {
        match node {
            Node::Number(field) => _ = field.code(history, side)?,
            Node::List(length, item) => {
                for _ in 0..length.code(history, side)? {
                    side.spend(0)?;
                    code(item, history, side)?;
                }
            }
            Node::Enum(index, variants) => {
                let index = usize::try_from(index.code(history, side)?).ok()?;
                code(variants.get_mut(index)?, history, side)?;
            }
            Node::Table(length, table) => table.code(length.code(history, side)?, side)?,
        }
    }
    Some(())
}

/// What a field last held, and by how much it had then changed.
#[derive(Clone, Copy, Default)]
struct History {
    value: i64,
    step: i64,
}

struct Field {
    number: Number,
    /// Its place in the history.
    at: usize,
    /// For when it did not change last time, and for when it did.
    models: [NumberModel; 2],
    /// Above zero while it tends to go on as it went, as a position does and a timer does not.
    momentum: i8,
}

impl Field {
    fn new(number: Number, width: &mut usize) -> Self {
        *width += 1;
        Self { number, at: *width - 1, models: Default::default(), momentum: 0 }
    }

    #[inline]
    fn code(&mut self, history: &mut [History], side: &mut impl Side) -> Option<i64> {
        let History { value: last, step: last_step } = history[self.at];
        let guess = if self.momentum > 0 { last.wrapping_add(last_step) } else { last };
        let model = &mut self.models[usize::from(last_step != 0)];
        let value = code_number(self.number, guess, model, side)?;
        let step = difference(self.number, value, last);
        if last_step != 0 {
            let went_on = step.abs_diff(last_step) < step.unsigned_abs();
            self.momentum = self.momentum.saturating_add(if went_on { 4 } else { -4 });
        }
        history[self.at] = History { value, step };
        Some(value)
    }
}

#[inline]
fn code_number(
    number: Number,
    guess: i64,
    model: &mut NumberModel,
    side: &mut impl Side,
) -> Option<i64> {
    let error = difference(number, side.read(number)?, guess);
    let value = number.wrap(guess.wrapping_add(side.coder().number(model, error)));
    side.write(number, value);
    Some(value)
}

/// The shorter way round, so that an angle which wraps has changed little.
#[inline]
fn difference(number: Number, value: i64, from: i64) -> i64 {
    let spare = 64 - 8 * number.bytes();
    value.wrapping_sub(from) << spare >> spare
}

struct Table {
    key: Number,
    gap: NumberModel,
    /// Whether a row is as it was, by whether it was so last time.
    repeats: [BitModel; 2],
    /// The fields after the key, and how many they are.
    nodes: Vec<Node>,
    width: usize,
    rows: Vec<Row>,
}

struct Row {
    key: i64,
    history: Box<[History]>,
    /// Where it is in the last frame, less its key.
    bytes: Range<usize>,
    has_repeated: bool,
}

impl Table {
    fn code(&mut self, length: i64, side: &mut impl Side) -> Option<()> {
        let room = Vec::with_capacity(self.rows.len());
        let mut old = std::mem::replace(&mut self.rows, room).into_iter().peekable();
        for _ in 0..length {
            side.spend(self.width)?;
            let after_last = || self.rows.last().map_or(0, |row| row.key.wrapping_add(1));
            let guess = old.peek().map_or_else(after_last, |row| row.key);
            let key = code_number(self.key, guess, &mut self.gap, side)?;
            while old.next_if(|row| row.key < key).is_some() {}

            let (start, known) = (side.position(), old.next_if(|row| row.key == key));
            let repeats = known.as_ref().is_some_and(|row| {
                side.repeat(&mut self.repeats[usize::from(row.has_repeated)], row.bytes.clone())
            });
            let is_new = known.is_none();
            let mut row = known.unwrap_or_else(|| self.new_row(key));
            if !repeats {
                code(&mut self.nodes, &mut row.history, side)?;
            }
            if is_new || repeats && !row.has_repeated {
                row.history.iter_mut().for_each(|field| field.step = 0);
            }
            self.rows.push(Row { bytes: start..side.position(), has_repeated: repeats, ..row });
        }
        Some(())
    }

    /// It is guessed to be like the row before it.
    fn new_row(&self, key: i64) -> Row {
        let value = |at: usize| self.rows.last().map_or(0, |row| row.history[at].value);
        let history = (0..self.width).map(|at| History { value: value(at), step: 0 }).collect();
        Row { key, history, bytes: 0..0, has_repeated: false }
    }
}

/// What differs between encoding, which reads stored bytes, and decoding, which writes them.
trait Side {
    fn coder(&mut self) -> &mut impl Coder;
    /// The number that comes next. A decoder does not know yet, and gives 0.
    fn read(&mut self, number: Number) -> Option<i64>;
    fn write(&mut self, number: Number, value: i64);
    /// Codes whether these bytes of the last frame come next, and if so passes over them.
    fn repeat(&mut self, model: &mut BitModel, bytes: Range<usize>) -> bool;
    /// How far into the stored bytes it is.
    fn position(&self) -> usize;
    /// Counts numbers to remember. None if the frame is too large, or cut short.
    fn spend(&mut self, numbers: usize) -> Option<()>;
}

struct Encoding<'a> {
    coder: Encoder<'a>,
    length: usize,
    rest: &'a [u8],
    previous: &'a [u8],
}

impl Side for Encoding<'_> {
    fn coder(&mut self) -> &mut impl Coder {
        &mut self.coder
    }

    #[inline]
    fn read(&mut self, number: Number) -> Option<i64> {
        number.take(&mut self.rest).ok()
    }

    fn write(&mut self, _: Number, _: i64) {}

    fn repeat(&mut self, model: &mut BitModel, bytes: Range<usize>) -> bool {
        let after = self.rest.strip_prefix(&self.previous[bytes]);
        self.rest = after.unwrap_or(self.rest);
        self.coder.bit(model, after.is_some())
    }

    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    fn spend(&mut self, _: usize) -> Option<()> {
        Some(())
    }
}

struct Decoding<'a> {
    coder: Decoder<'a>,
    frame: Vec<u8>,
    previous: &'a [u8],
    remembered: usize,
}

impl Side for Decoding<'_> {
    fn coder(&mut self) -> &mut impl Coder {
        &mut self.coder
    }

    fn read(&mut self, _: Number) -> Option<i64> {
        Some(0)
    }

    fn write(&mut self, number: Number, value: i64) {
        number.put(value, &mut self.frame);
    }

    fn repeat(&mut self, model: &mut BitModel, bytes: Range<usize>) -> bool {
        let repeats = self.coder.bit(model, false);
        if repeats {
            self.frame.extend(self.previous.get(bytes).unwrap_or_default());
        }
        repeats
    }

    fn position(&self) -> usize {
        self.frame.len()
    }

    fn spend(&mut self, numbers: usize) -> Option<()> {
        self.remembered += numbers;
        (self.frame.len() + self.remembered <= MAX_FRAME_SIZE && !self.coder.is_spent())
            .then_some(())
    }
}
