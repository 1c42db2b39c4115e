//! The types that a key can have, each with its bounds.

use std::ops::RangeInclusive;

use tidehost_protocol::limits::{MAX_DISTANCE, MAX_DURATION_TICKS, MAX_SPEED, MAX_TEXT_BYTES};
use tidehost_protocol::{Rect, TICK_MS, Tick, Value as GameValue, Vec2};
use tidehost_sim::Decimal;
use toml::Value;

use crate::fault::{shortened, suggestion};
use crate::limits::MIN_RADIUS;
use crate::section::check_name;

/// A value, or the rule that it breaks.
pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) trait Parse<T>: Fn(&Value) -> Parsed<T> {}
impl<T, F: Fn(&Value) -> Parsed<T>> Parse<T> for F {}

pub(crate) fn expected(what: &str, found: &Value) -> String {
    format!("must be {what}, not {}", shortened(&found.to_string(), 60))
}

fn finite(value: &Value) -> Parsed<f64> {
    match *value {
        Value::Integer(whole) => Ok(whole as f64),
        Value::Float(number) if number.is_finite() => Ok(number),
        Value::Float(_) => Err(expected("a finite number", value)),
        _ => Err(expected("a number", value)),
    }
}

fn such_that(value: &Value, holds: impl Fn(f64) -> bool, rule: impl Fn() -> String) -> Parsed<f64> {
    Some(finite(value)?).filter(|&number| holds(number)).ok_or_else(|| expected(&rule(), value))
}

pub(crate) fn number(range: RangeInclusive<f64>) -> impl Parse<f64> {
    move |value: &Value| {
        let rule = || format!("from {} to {}", range.start(), range.end());
        such_that(value, |number| range.contains(&number), rule)
    }
}

pub(crate) fn positive(most: f64) -> impl Parse<f64> {
    move |value: &Value| {
        such_that(value, |n| 0.0 < n && n <= most, || format!("above 0 and at most {most}"))
    }
}

/// From 0 up to, but not including, 1.
pub(crate) fn below_one(value: &Value) -> Parsed<f64> {
    such_that(value, |number| (0.0..1.0).contains(&number), || "at least 0 and below 1".into())
}

pub(crate) fn whole(range: RangeInclusive<u32>) -> impl Parse<u32> {
    move |value: &Value| {
        let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
        let holds = |number: f64| number.fract() == 0.0 && (least..=most).contains(&number);
        Ok(such_that(value, holds, || format!("a whole number from {least} to {most}"))? as u32)
    }
}

pub(crate) fn count(most: usize) -> impl Parse<usize> {
    move |value: &Value| Ok(whole(1..=most as u32)(value)? as usize)
}

pub(crate) fn decimal(bounds: impl Parse<f64>) -> impl Parse<Decimal> {
    move |value: &Value| {
        Decimal::from_typed(bounds(value)?)
            .ok_or_else(|| expected("a number with at most four decimal places", value))
    }
}

pub(crate) fn distance(value: &Value) -> Parsed<f64> {
    number(0.0..=MAX_DISTANCE)(value)
}

pub(crate) fn radius(value: &Value) -> Parsed<f64> {
    number(MIN_RADIUS..=MAX_DISTANCE)(value)
}

pub(crate) fn speed(value: &Value) -> Parsed<f64> {
    number(0.0..=MAX_SPEED)(value)
}

/// The whole width of a sector, in degrees.
pub(crate) fn arc(value: &Value) -> Parsed<f64> {
    number(0.0..=360.0)(value)
}

/// A duration of at least `least` as it was typed, which is what the rules between keys compare.
pub(crate) fn millis(least: u32) -> impl Parse<f64> {
    move |value: &Value| {
        such_that(value, |ms| ms >= least.into(), || format!("at least {least} ms"))?;
        let most = MAX_DURATION_TICKS * TICK_MS;
        such_that(value, |ms| ms <= most as f64, || format!("at most {most} ms"))
    }
}

/// A duration of at least `least_ms`, in ticks.
pub(crate) fn ticks(least_ms: u32) -> impl Parse<Tick> {
    move |value: &Value| millis(least_ms)(value).map(to_ticks)
}

pub(crate) fn to_ticks(ms: f64) -> Tick {
    (ms.ceil() as u64).div_ceil(TICK_MS)
}

pub(crate) fn flag(value: &Value) -> Parsed<bool> {
    value.as_bool().ok_or_else(|| expected("true or false", value))
}

pub(crate) fn text(value: &Value) -> Parsed<String> {
    value.as_str().map(String::from).ok_or_else(|| expected("a string", value))
}

pub(crate) fn name(value: &Value) -> Parsed<String> {
    text(value).and_then(|name| check_name(&name).map(|()| name))
}

pub(crate) fn short_text(value: &Value) -> Parsed<String> {
    let too_long = || expected(&format!("at most {MAX_TEXT_BYTES} bytes long"), value);
    Some(text(value)?).filter(|text| text.len() <= MAX_TEXT_BYTES).ok_or_else(too_long)
}

/// What a property or a message holds.
pub(crate) fn game_value(value: &Value) -> Parsed<GameValue> {
    match *value {
        Value::Boolean(flag) => Ok(GameValue::Flag(flag)),
        Value::Integer(whole) => Ok(GameValue::Number(whole as f64)),
        Value::Float(number) if number.is_finite() => Ok(GameValue::Number(number)),
        Value::String(_) => short_text(value).map(GameValue::Text),
        _ => Err(expected("true, false, a finite number or a string", value)),
    }
}

/// The index of a name among the `known` ones of a `sort`.
pub(crate) fn one_of(sort: &str, known: &[impl AsRef<str>]) -> impl Parse<u8> {
    move |value: &Value| {
        let typed = text(value)?;
        let index = known.iter().position(|name| name.as_ref() == typed);
        let unknown = || format!("unknown {sort} {typed:?}; {}", suggestion(&typed, known));
        index.map(|index| index as u8).ok_or_else(unknown)
    }
}

fn numbers<const N: usize>(value: &Value, form: &str, least: f64) -> Parsed<[f64; N]> {
    let each = number(least..=MAX_DISTANCE);
    let parse = || {
        let numbers: Parsed<Vec<_>> = value.as_array()?.iter().map(&each).collect();
        numbers.ok()?.try_into().ok()
    };
    let rule = || format!("{form}, each a finite number from {least} to {MAX_DISTANCE}");
    parse().ok_or_else(|| expected(&rule(), value))
}

pub(crate) fn size(value: &Value) -> Parsed<Vec2> {
    numbers(value, "[width, height]", 1.0).map(|[x, y]| Vec2::new(x, y))
}

pub(crate) fn point(value: &Value) -> Parsed<Vec2> {
    numbers(value, "[x, y]", -MAX_DISTANCE).map(|[x, y]| Vec2::new(x, y))
}

pub(crate) fn area(value: &Value) -> Parsed<Rect> {
    let [x0, y0, x1, y1] = numbers(value, "[x0, y0, x1, y1]", -MAX_DISTANCE)?;
    Ok(Rect::spanning(Vec2::new(x0, y0), Vec2::new(x1, y1)))
}

pub(crate) fn show(pos: Vec2) -> String {
    format!("({}, {})", pos.x, pos.y)
}
