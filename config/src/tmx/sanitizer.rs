//! Checks each file before the `tiled` crate sees it.
//!
//! That crate trusts its input: it inflates without bound, allocates what a tileset declares,
//! recurses as deep as groups and templates nest, and indexes past the end of a short layer.

use std::io::Cursor;
use std::path::Path;

use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use tiled::ResourceReader;

use super::tile_data;
use super::xml::{Attributes, XmlResult, attributes};
use crate::fault::Fault;
use crate::file::ReadFile;
use crate::limits::{MAX_MAP_BYTES, MAX_MAP_CELLS, MAX_TILESET_TILES, MAX_XML_DEPTH};

/// Reads the files of one map, the map itself first, and counts what they use.
pub(super) struct Sanitizer {
    read: ReadFile,
    is_map: bool,
    bytes: u64,
    cells: u64,
    tileset_tiles: u64,
    template_uses: u64,
    /// That of the map's latest tileset.
    first_gid: u64,
}

impl ResourceReader for Sanitizer {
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
        let sanitized = self.rewrite(&mut reader, text.len() as u64);
        self.is_map = false;
        sanitized.map(Cursor::new).map_err(|rule| {
            let before = text.bytes().take(reader.buffer_position());
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            Fault::in_file(path, format!("line {line}"), rule)
        })
    }
}

impl Sanitizer {
    pub(super) fn new(read: ReadFile) -> Self {
        Self {
            read,
            is_map: true,
            bytes: 0,
            cells: 0,
            tileset_tiles: 0,
            template_uses: 0,
            first_gid: 0,
        }
    }

    /// The same XML, with its attributes normalized and each layer's data whole and uncompressed.
    fn rewrite(&mut self, reader: &mut Reader<&[u8]>, bytes: u64) -> XmlResult<Vec<u8>> {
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
            let mut attributes = attributes(&tag)?;
            let cells = self.element(&tag, &attributes, bytes)?;
            normalize(tag.local_name().as_ref(), &mut attributes);
            tag.clear_attributes().extend_attributes(attributes.iter().map(|(k, v)| (&**k, &**v)));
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
        tag: &BytesStart,
        attributes: &Attributes,
        bytes: u64,
    ) -> XmlResult<Option<u64>> {
        let number = |name: &str| match attributes.get(name).map(|text| text.parse::<u32>()) {
            Some(Err(_)) => Err(format!("{name} must be a whole number from 0 to {}", u32::MAX)),
            number => Ok(number.and_then(Result::ok).map_or(0, u64::from)),
        };
        match tag.local_name().as_ref() {
            b"map" if number("infinite")? != 0 => {
                return Err("infinite maps are not supported; untick it in Map Properties".into());
            }
            b"layer"
                if ["x", "y"].iter().any(|&at| attributes.get(at).is_some_and(|n| n != "0")) =>
            {
                return Err("a tile layer's x and y are not supported, and must be 0".into());
            }
            b"layer" => {
                let cells = number("width")? * number("height")?;
                spend(&mut self.cells, cells, MAX_MAP_CELLS, "cells in its tile layers")?;
                return Ok(Some(cells));
            }
            b"tileset" => {
                let tiles = number("tilecount")?;
                spend(&mut self.tileset_tiles, tiles, MAX_TILESET_TILES, "tiles in its tilesets")?;
                // The crate would give tiles to the wrong tileset.
                let first_gid = number("firstgid")?;
                if self.is_map && std::mem::replace(&mut self.first_gid, first_gid) > first_gid {
                    return Err("tilesets must come in the order of their firstgid".into());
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

fn spend(spent: &mut u64, amount: u64, most: u64, what: &str) -> XmlResult<()> {
    *spent = spent.saturating_add(amount);
    if *spent > most {
        return Err(format!("a map can have at most {most} {what}, not {spent}").into());
    }
    Ok(())
}

/// Rewrites the attributes that the crate reads otherwise than Tiled does.
fn normalize(element: &[u8], attributes: &mut Attributes) {
    let mut default_to_zero = |names: [&str; 2]| {
        for name in names {
            attributes.entry(name.into()).or_insert_with(|| "0".into());
        }
    };
    match element {
        // Older files leave these out. The crate needs a count, and can divide by zero when it
        // works the columns out.
        b"tileset" => default_to_zero(["tilecount", "columns"]),
        b"image" => default_to_zero(["width", "height"]),
        _ => {}
    }
    // Tiled 1.9 wrote `class` for `type`, and the crate lets a template's type win over it.
    if let Some(class) = attributes.remove("class").filter(|class| !class.is_empty()) {
        attributes.insert("type".into(), class);
    }
    // An empty name, class or size overrides nothing in a template.
    if attributes.contains_key("template") {
        let is_set = |name| attributes.get(name).and_then(|it| it.parse().ok()) > Some(0.0);
        let has_size = is_set("width") && is_set("height");
        attributes.retain(|name, value| match name.as_str() {
            "width" | "height" => has_size,
            "name" | "type" => !value.is_empty(),
            _ => true,
        });
    }
}
