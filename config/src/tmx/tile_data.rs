//! Decodes a tile layer, never to more than its declared size.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::xml::{Attributes, XmlResult, attributes};

const BYTES_PER_CELL: u64 = size_of::<u32>() as u64;

/// Reads to the end of a `<data>` element, and gives exactly `cells` cells in plain base64.
pub(super) fn to_base64(
    reader: &mut Reader<&[u8]>,
    format: &Attributes,
    cells: u64,
) -> XmlResult<String> {
    let (text, elements) = contents(reader)?;
    let attribute = |name| format.get(name).map_or("", String::as_str);
    let bytes = match (attribute("encoding"), attribute("compression")) {
        ("", "") => to_bytes(elements.iter().map(String::as_str))?,
        ("csv", "") => to_bytes(text.split_terminator(','))?,
        ("base64", compression) => {
            inflate(&BASE64_STANDARD.decode(text)?, compression, cells * BYTES_PER_CELL + 1)?
        }
        (encoding, "") => return Err(format!("the encoding {encoding:?} is not supported").into()),
        _ => return Err("compression is supported only with the encoding base64".into()),
    };
    let found = (bytes.len() as u64).cmp(&(cells * BYTES_PER_CELL));
    if found.is_ne() {
        let amount = if found.is_lt() { "fewer" } else { "more" };
        return Err(
            format!("the layer's data has {amount} than the {cells} cells of its size").into()
        );
    }
    Ok(BASE64_STANDARD.encode(bytes))
}

/// The text without its white space, and the `gid` of each `<tile>` element.
fn contents(reader: &mut Reader<&[u8]>) -> XmlResult<(String, Vec<String>)> {
    let (mut text, mut elements) = (String::new(), Vec::new());
    loop {
        match reader.read_event()? {
            Event::Text(part) => text.extend(part.unescape()?.split_whitespace()),
            Event::CData(part) => text.extend(str::from_utf8(&part)?.split_whitespace()),
            Event::Empty(tile) => elements.push(gid(&tile)?),
            Event::Start(tile) => {
                elements.push(gid(&tile)?);
                reader.read_to_end(tile.name())?;
            }
            Event::End(_) | Event::Eof => return Ok((text, elements)),
            _ => {}
        }
    }
}

fn gid(tile: &BytesStart) -> XmlResult<String> {
    Ok(attributes(tile)?.remove("gid").unwrap_or("0".into()))
}

fn to_bytes<'a>(gids: impl Iterator<Item = &'a str>) -> XmlResult<Vec<u8>> {
    let mut bytes = Vec::new();
    for gid in gids {
        let gid: u32 = gid.parse().map_err(|_| "the layer's data must be tile numbers")?;
        bytes.extend(gid.to_le_bytes());
    }
    Ok(bytes)
}

fn inflate(packed: &[u8], compression: &str, most_bytes: u64) -> XmlResult<Vec<u8>> {
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed)?),
        other => return Err(format!("the compression {other:?} is not supported").into()),
    };
    let mut bytes = Vec::new();
    let damaged = |error| format!("the layer's {compression} data is damaged: {error}");
    stream.take(most_bytes).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}
