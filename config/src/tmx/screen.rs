//! Checks each file before the `tiled` crate sees it.
//!
//! That crate trusts its input: it inflates without bound, allocates what a tileset declares,
//! recurses as deep as groups and templates nest, and indexes past the end of a short layer.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use tidehost_protocol::limits::{
    MAX_MAP_BYTES, MAX_MAP_CELLS, MAX_TILESET_TILES, MAX_XML_ATTRIBUTES, MAX_XML_DEPTH,
};
use tiled::ResourceReader;

use super::tile_data;
use crate::Fault;
use crate::file::ReadFile;

pub(super) type Screened<T> = Result<T, Box<dyn Error>>;

/// Reads the files of one map, the map itself first, and counts what they use.
pub(super) struct Screen {
    read: ReadFile,
    is_map: bool,
    bytes: u64,
    cells: u64,
    tileset_tiles: u64,
    template_uses: u64,
}

impl ResourceReader for Screen {
    type Resource = Cursor<Vec<u8>>;
    type Error = Fault;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, Fault> {
        let text = (self.read)(path)?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().starts_with('{') {
            let rule = "Tiled's JSON formats are not supported; save it as XML (.tmx, .tsx or .tx)";
            return Err(Fault::in_file(path, "", rule));
        }
        let mut reader = Reader::from_str(text);
        let screened = self.rewrite(&mut reader, text.len() as u64);
        self.is_map = false;
        screened.map(Cursor::new).map_err(|rule| {
            let before = text.bytes().take(reader.buffer_position());
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            Fault::in_file(path, format!("line {line}"), rule)
        })
    }
}

impl Screen {
    pub(super) fn new(read: ReadFile) -> Self {
        Self { read, is_map: true, bytes: 0, cells: 0, tileset_tiles: 0, template_uses: 0 }
    }

    /// The same XML, with each layer's data whole and uncompressed.
    fn rewrite(&mut self, reader: &mut Reader<&[u8]>, bytes: u64) -> Screened<Vec<u8>> {
        spend(&mut self.bytes, bytes, MAX_MAP_BYTES, "bytes in its files")?;
        let mut writer = Writer::new(Vec::new());
        // For each open element, its cells if it is a tile layer.
        let mut open: Vec<Option<u64>> = Vec::new();
        loop {
            let (mut tag, is_empty) = match reader.read_event()? {
                Event::Eof => return Ok(writer.into_inner()),
                Event::Start(tag) => (tag, false),
                Event::Empty(tag) => (tag, true),
                event => {
                    if matches!(event, Event::End(_)) {
                        open.pop();
                    }
                    writer.write_event(event)?;
                    continue;
                }
            };
            let attributes = attributes(&tag)?;
            let cells = self.element(&mut tag, &attributes, bytes)?;
            match (tag.local_name().as_ref(), open.last()) {
                (b"data", Some(&Some(cells))) => {
                    let contents = if is_empty { &mut Reader::from_str("") } else { &mut *reader };
                    let data = tile_data::to_base64(contents, &attributes, cells)?;
                    let element = writer.create_element("data");
                    let element = element.with_attribute(("encoding", "base64"));
                    element.write_text_content(BytesText::from_escaped(data))?;
                }
                _ if is_empty => writer.write_event(Event::Empty(tag.borrow()))?,
                // The crate would take the end tag of a reference for the end of the map.
                (b"tileset", _) if attributes.contains_key("source") => {
                    reader.read_to_end(tag.name())?;
                    writer.write_event(Event::Empty(tag.borrow()))?;
                }
                _ if open.len() == MAX_XML_DEPTH => {
                    return Err(format!("elements must nest at most {MAX_XML_DEPTH} deep").into());
                }
                _ => {
                    open.push(cells);
                    writer.write_event(Event::Start(tag.borrow()))?;
                }
            }
        }
    }

    /// Checks an element of a file of `bytes`, and gives its cells if it is a tile layer.
    fn element(
        &mut self,
        tag: &mut BytesStart,
        attributes: &Attributes,
        bytes: u64,
    ) -> Screened<Option<u64>> {
        let number = |name: &str| match attributes.get(name).map(|text| text.parse::<u32>()) {
            Some(Err(_)) => Err(format!("{name} must be a whole number from 0 to {}", u32::MAX)),
            number => Ok(number.and_then(Result::ok).map_or(0, u64::from)),
        };
        match tag.local_name().as_ref() {
            b"map" if number("infinite")? != 0 => {
                return Err("infinite maps are not supported; untick it in Map Properties".into());
            }
            b"layer" => {
                let cells = number("width")? * number("height")?;
                spend(&mut self.cells, cells, MAX_MAP_CELLS, "cells in its tile layers")?;
                return Ok(Some(cells));
            }
            b"tileset" => {
                let tiles = number("tilecount")?;
                spend(&mut self.tileset_tiles, tiles, MAX_TILESET_TILES, "tiles in its tilesets")?;
                // Without this the crate works the columns out, and can divide by zero.
                if !attributes.contains_key("columns") {
                    tag.push_attribute(("columns", "0"));
                }
            }
            b"object" if attributes.contains_key("template") => {
                if !self.is_map {
                    return Err("a template is not supported inside a tileset or a template".into());
                }
                self.template_uses += 1;
            }
            // Each use copies the template. Taking every use to be of this one bounds them all.
            b"template" => {
                let copied = bytes * self.template_uses;
                spend(&mut self.bytes.clone(), copied, MAX_MAP_BYTES, "bytes of template copies")?;
            }
            _ => {}
        }
        Ok(None)
    }
}

fn spend(spent: &mut u64, amount: u64, most: u64, what: &str) -> Screened<()> {
    *spent = spent.saturating_add(amount);
    if *spent > most {
        return Err(format!("a map can have at most {most} {what}, not {spent}").into());
    }
    Ok(())
}

pub(super) type Attributes = BTreeMap<String, String>;

pub(super) fn attributes(tag: &BytesStart) -> Screened<Attributes> {
    // The search for repeated names is quadratic, here and in the crate.
    if tag.attributes().with_checks(false).take(MAX_XML_ATTRIBUTES + 1).count() > MAX_XML_ATTRIBUTES
    {
        return Err(format!("an element must have at most {MAX_XML_ATTRIBUTES} attributes").into());
    }
    tag.attributes()
        .map(|attribute| {
            let attribute = attribute?;
            let name = String::from_utf8(attribute.key.local_name().as_ref().into())?;
            Ok((name, attribute.unescape_value()?.into_owned()))
        })
        .collect()
}
