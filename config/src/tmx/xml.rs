//! The attributes of an XML element.

use std::collections::BTreeMap;
use std::error::Error;

use quick_xml::events::BytesStart;

use crate::limits::MAX_XML_ATTRIBUTES;

pub(super) type XmlResult<T> = Result<T, Box<dyn Error>>;
pub(super) type Attributes = BTreeMap<String, String>;

pub(super) fn attributes(tag: &BytesStart) -> XmlResult<Attributes> {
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
